"""Usage: repack.py FROM TO STATEMENTS

Copies an archive of `clsetup export`, as someone would who knows the format. The Python STATEMENTS
change `manifest` and `receipt`, change `files` (names below the top folder, and their bytes), or call
`add` for any other entry. SHA256SUMS is then made to fit, unless they set `stale`.
"""
import hashlib
import io
import json
import sys
import tarfile

TOP = "clsetup-archive/"
RECEIPT = "generation/receipt.json"


def main(source, target, statements):
    with tarfile.open(source) as archive:
        files = {entry.name.removeprefix(TOP): archive.extractfile(entry).read() for entry in archive}
    extras = []

    def add(name, kind=tarfile.REGTYPE, link="", mode=0o644):
        entry = tarfile.TarInfo(name)
        entry.type, entry.linkname, entry.mode = kind, link, mode
        extras.append(entry)

    names = {"files": files, "add": add, "tarfile": tarfile, "TOP": TOP, "stale": False,
             "manifest": json.loads(files["manifest.json"]), "receipt": json.loads(files[RECEIPT])}
    exec(statements, names)
    for name, key in (("manifest.json", "manifest"), (RECEIPT, "receipt")):
        if name in files and names[key] != json.loads(files[name]):
            files[name] = json.dumps(names[key]).encode()
    if not names["stale"]:
        files["SHA256SUMS"] = "".join(f"{hashlib.sha256(files.get(name, b'')).hexdigest()}  {name}\n"
                                      for name in ("manifest.json", "NOTICE", RECEIPT)).encode()
    with tarfile.open(target, "w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(TOP + name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        for entry in extras:
            archive.addfile(entry)


if __name__ == "__main__":
    main(*sys.argv[1:])
