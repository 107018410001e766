#!/usr/bin/env bats
# Downloads, from a loopback server, and unpacking them.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# faults WORD...: how the server answers the next requests.
faults() {
    echo "$*" >faults
    asked=$(wc -l <server.log)
}

# requested BYTE...: where each of those requests began.
requested() {
    local starts
    starts=$(tail -n +$((asked + 1)) server.log | awk '/^GET/ { print $NF }' | xargs)
    [[ $starts == "$*" ]] || complain "the requests began at $starts"
}

# fails_then_heals MESSAGE
fails_then_heals() {
    installs 1 --mirror "$url"
    has "$1"
    nothing_registered
    [[ ! -e $HOME/.cache/clsetup/tiny.tar.gz ]]
    echo good >faults
    installs 0 --mirror "$url"
}

@test "a download comes from the mirror once, and then from the cache" {
    tiny
    serve mirror
    installs 3 --offline
    has "not in the cache"
    installs 0 --mirror "$url"
    installs 0 --offline
    [[ $(grep -c 'GET /tiny.tar.gz' server.log) == 1 ]]
}

@test "a download that is cut off goes on from that byte" {
    tiny
    serve mirror
    faults cut good
    installs 0 --mirror "$url"
    requested 0 1000
}

@test "it starts again where the server has no ranges" {
    tiny
    serve mirror
    faults cut no-range
    installs 0 --mirror "$url"
    has "the server cannot resume"
    requested 0 1000 0
}

@test "Ctrl-C keeps the start of a download for the next run" {
    tiny
    serve mirror
    faults stall good
    choose+=(--mirror "$url")
    start_install
    wait_until test -s "$HOME/.cache/clsetup/.download-tiny.tar.gz/part"
    kill -INT "$running"
    ends 1
    has "error: interrupted"
    nothing_registered
    installs 0
    requested 0 1000
    [[ $(ls -A "$HOME/.cache/clsetup") == tiny.tar.gz ]]
}

@test "the start of some other file does not spoil a download" {
    tiny
    serve mirror
    mkdir -p "$HOME/.cache/clsetup/.download-tiny.tar.gz"
    printf other >"$HOME/.cache/clsetup/.download-tiny.tar.gz/part"
    faults good
    installs 0 --mirror "$url"
    requested 5 0
}

@test "a stalled download is tried again, and not for ever" {
    tiny
    serve mirror
    faults stall
    fails_then_heals "tries: it has stalled"
    [[ $(tail -1 server.log) == *"from 1000" ]]
}

@test "a busy server is asked again, five times at most; a missing file is not" {
    tiny
    serve mirror
    faults 429 503 good
    installs 0 --mirror "$url"
    has "429: trying again in 2 s"
    requested 0 0 0
    rm -r "$store" "$vendors" "$HOME/.cache"
    faults 404
    installs 1 --mirror "$url"
    has 404
    requested 0
    faults 429 503
    fails_then_heals "in 5 tries: The requested URL returned error: 503"
    requested 0 0 0 0 0 0
}

@test "a web page, a wrong checksum and an endless answer are refused, and not kept" {
    tiny
    serve mirror
    faults html
    installs 1 --mirror "$url"
    has "it is an HTML page"
    faults wrong
    installs 1 --mirror "$url"
    has "wrong SHA-256"
    faults endless
    installs 1 --mirror "$url"
    has "larger than 1073741824 bytes"
    [[ -z $(ls -A "$HOME/.cache/clsetup") ]]
    recipe '[source]' "bytes = $(wc -c <mirror/tiny.tar.gz)"
    fails_then_heals "larger than $(wc -c <mirror/tiny.tar.gz) bytes"
}

@test "HTTPS needs a trusted certificate, and is never redirected to HTTP" {
    tiny
    serve mirror
    url=$secure_url
    installs 1 --mirror "$url"
    has certificate
    export CURL_CA_BUNDLE=$tmp/cert.pem
    faults to-http good
    fails_then_heals "redirects to an address that is not HTTPS"
    requested 0 0
}

@test "the proxy variables work" {
    tiny
    serve mirror
    while read -r variable scheme request; do
        rm -rf "$HOME/.cache" "$store"
        faults good
        export "$variable=$url"
        SSL_CERT_FILE=$tmp/cert.pem installs 0 --mirror "$scheme://mirror.invalid"
        [[ $(sed -n "$((asked + 1))p" server.log) == "$request"* ]]
        unset "$variable"
    done <<'EOF'
http_proxy http GET http://mirror.invalid/tiny.tar.gz
HTTP_PROXY http GET http://mirror.invalid/tiny.tar.gz
https_proxy https CONNECT mirror.invalid:443
ALL_PROXY https CONNECT mirror.invalid:443
EOF
    rm -r "$HOME/.cache" "$store"
    http_proxy=$url no_proxy=127.0.0.1 installs 0 --mirror "$url"
    [[ $(tail -1 server.log) == "GET /tiny.tar.gz"* ]]
}

@test "a proxy that speaks HTTPS is trusted by the same variables" {
    tiny
    serve mirror
    export http_proxy=$secure_url
    installs 1 --mirror http://mirror.invalid
    has certificate
    CURL_CA_BUNDLE=$tmp/cert.pem installs 0 --mirror http://mirror.invalid
}

@test "HTTP_PROXY does not serve a redirect to HTTPS" {
    tiny
    serve mirror
    faults to-https good
    # Only the plain server can be a tunnel.
    HTTP_PROXY=$secure_url HTTPS_PROXY=$url CURL_CA_BUNDLE=$tmp/cert.pem \
        installs 0 --mirror http://mirror.invalid
    requested 0 0
}

@test "a proxy that refuses the tunnel is asked again only if it is busy" {
    tiny
    serve mirror
    export https_proxy=$url CURL_CA_BUNDLE=$tmp/cert.pem
    faults tunnel-407
    installs 1 --mirror https://mirror.invalid
    has 407
    [[ $(grep -c CONNECT server.log) == 1 ]]
    faults tunnel-503 good
    installs 0 --mirror https://mirror.invalid
}

@test "a damaged file in the cache is downloaded again" {
    tiny
    mkdir cache
    echo damaged >cache/tiny.tar.gz
    installs 0 --cache cache
    cmp cache/tiny.tar.gz mirror/tiny.tar.gz
}

@test "an archive that reaches outside its folder, has a device or is enormous is refused" {
    tiny
    while read -r name type size target; do
        python3 - "$name" "$type" "$size" "$target" <<'EOF'
import sys, tarfile
with tarfile.open("mirror/tiny.tar.gz", "w:gz", compresslevel=1) as archive:
    for name, kind, size, target in ["top/a/b/up", "SYMTYPE", 0, "../../."], sys.argv[1:]:
        entry = tarfile.TarInfo(name)
        entry.type, entry.size, entry.linkname = getattr(tarfile, kind), int(size), target
        archive.addfile(entry, open("/dev/zero", "rb"))
EOF
        trust_tarball
        installs 1
        has "is refused: '$name'"
    done <<EOF
top/../../escaped REGTYPE 0
$tmp/escaped REGTYPE 0
top/link SYMTYPE 0 $tmp
top/dir/link SYMTYPE 0 ../../escaped
top/link SYMTYPE 0 a/b/up/../escaped
top/link LNKTYPE 0 top/../../escaped
top/link LNKTYPE 0 top/a/b/up
top/pipe FIFOTYPE 0
top/terminal CHRTYPE 0
top/disk BLKTYPE 0
top/bomb REGTYPE 400000000
EOF
    [[ -z $(find "$tmp" -name escaped -o -name bomb) ]]
    nothing_registered
}

@test "names and links that are not ASCII are unpacked as they are" {
    tiny
    echo text >tiny-0.1/é
    ln tiny-0.1/é tiny-0.1/ü
    ln -s é tiny-0.1/ñ
    LC_ALL=C.UTF-8 tar --format=pax -czf mirror/tiny.tar.gz tiny-0.1
    trust_tarball
    installs 0
    [[ $(cat "$HOME"/.local/state/clsetup/work/*/source/{é,ü,ñ} | xargs) == "text text text" ]]
}

@test "the CUDA archives are unpacked into one root, after the licence is accepted" {
    tiny
    tiny_gpus
    tiny_archives
    # shellcheck disable=SC2016
    recipe '[copy]' 'from = ${cuda.libdevice}' 'to = share/libdevice.bc'
    serve mirror
    exits 2 install "${choose[@]}" "${where[@]}" --set cuda=12.1 --mirror "$url"
    has https://licence.invalid/
    run ! grep -q GET server.log
    installs 0 --set cuda=12.1 --mirror "$url"
    has "--yes accepts NVIDIA's licence, https://licence.invalid/"
    [[ $(cat "$store/current/share/libdevice.bc") == bitcode ]]
    ls "$HOME"/.local/state/clsetup/work/*/cuda/lib/stubs/libcuda.so
}
