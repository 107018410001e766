"""A download server and proxy with faults, on the loopback interface.

Usage: server.py FOLDER. It prints its two addresses, then a line for each request. Each request
takes the first word of the file "faults", whose last word stays; with none, the server is good.
If there is a file "login", it wants the NAME:PASSWORD in that.
"""
import base64
import http.server
import os
import pathlib
import ssl
import sys
import threading
import time
import urllib.parse

FAULTS = pathlib.Path("faults")
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
TLS.load_cert_chain("cert.pem", "key.pem")


def log(line):
    """In one write, so that a test never reads half a line, nor two threads' lines mixed."""
    os.write(sys.stdout.fileno(), f"{line}\n".encode())


def next_fault():
    words = FAULTS.read_text().split() if FAULTS.exists() else []
    if len(words) > 1:
        FAULTS.write_text(" ".join(words[1:]))
    return words[0] if words else "good"


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def refuses_login(self):
        login = pathlib.Path("login")
        proxied = self.path.startswith("http:")
        given = self.headers.get("Proxy-Authorization" if proxied else "Authorization", "Basic ")
        if not login.exists() or base64.b64decode(given.split(" ")[1]) == login.read_bytes().strip():
            return False
        self.answer(407 if proxied else 401)
        return True

    def do_CONNECT(self):
        """As a proxy it goes nowhere, and answers in the tunnel itself."""
        log(f"CONNECT {self.path}")
        if FAULTS.exists() and FAULTS.read_text().startswith("tunnel-"):
            self.answer(int(next_fault()[len("tunnel-"):]))
            return
        self.send_response(200)
        self.end_headers()
        Handler(TLS.wrap_socket(self.connection, server_side=True), self.client_address, self.server)

    def do_GET(self):
        fault = next_fault()
        start = int(self.headers.get("Range", "bytes=0-")[len("bytes="):-1])
        log(f"GET {self.path} from {start}")
        if self.refuses_login():
            return
        file = pathlib.Path(sys.argv[1] + urllib.parse.urlsplit(self.path).path)
        if fault.isdigit() or not file.is_file():
            self.answer(int(fault) if fault.isdigit() else 404, b"no", {"Retry-After": 2})
        elif fault == "html":
            self.answer(200, b"<!DOCTYPE html><title>Sign in</title>")
        elif fault == "to-http":
            self.answer(302, headers={"Location": plain_url + self.path})
        elif fault == "to-https":
            self.answer(302, headers={"Location": "https://mirror.invalid/" + file.name})
        elif fault == "endless":
            self.send_response(200)
            self.end_headers()
            while True:
                self.wfile.write(bytes(65536))
        elif fault == "held":
            self.send_held(file.read_bytes())
        else:
            self.send_file(file.read_bytes(), 0 if fault == "no-range" else start, fault)

    def send_held(self, data):
        """Half of it in two parts, and the rest once there is a file "go"."""
        self.answer(200, data[:len(data) // 4], {"Content-Length": len(data)})
        time.sleep(0.3)
        self.wfile.write(data[len(data) // 4:len(data) // 2 + 1])
        while not pathlib.Path("go").exists():
            time.sleep(0.05)
        self.wfile.write(data[len(data) // 2 + 1:])

    def send_file(self, data, start, fault):
        headers = {"Content-Length": len(data) - start}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        body = data[start:1000] if fault in ("cut", "stall") else data[start:]
        self.answer(206 if start else 200, body[::-1] if fault == "wrong" else body, headers)
        if fault == "stall":
            time.sleep(600)


plain, secure = (http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
secure.socket = TLS.wrap_socket(secure.socket, server_side=True)
plain_url = f"http://127.0.0.1:{plain.server_port}"
log(f"{plain_url} https://127.0.0.1:{secure.server_port}")
threading.Thread(target=secure.serve_forever, daemon=True).start()
plain.serve_forever()
