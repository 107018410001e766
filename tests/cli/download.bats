#!/usr/bin/env bats
# Downloads, from a loopback server, and unpacking them.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "a download comes from the mirror once, and then from the cache" {
    tiny
    serve mirror
    installs 3 --offline
    has "not in the cache"
    installs 0 --mirror "$url"
    installs 0 --offline
    [[ $(grep -c 'GET /tiny.tar.gz' server.log) == 1 ]]
}

@test "a missing, wrong or overlong download is refused and not kept" {
    tiny
    serve mirror
    installs 1 --mirror "$url/elsewhere"
    has 404
    echo '<html>Log in first</html>' >mirror/tiny.tar.gz
    installs 1 --mirror "$url"
    has "wrong SHA-256"
    recipe '[source]' 'bytes = 10'
    installs 1 --mirror "$url"
    has "larger than 10 bytes"
    [[ -z $(ls -A "$HOME/.cache/clsetup") ]]
    nothing_registered
}

@test "a damaged file in the cache is downloaded again" {
    tiny
    mkdir cache
    echo damaged >cache/tiny.tar.gz
    installs 0 --cache cache
    cmp cache/tiny.tar.gz mirror/tiny.tar.gz
}

@test "an archive that reaches outside its folder is refused" {
    tiny
    while read -r name type target; do
        python3 - "$name" "$type" "$target" <<'EOF'
import sys, tarfile
with tarfile.open("mirror/tiny.tar.gz", "w:gz") as archive:
    entry = tarfile.TarInfo(sys.argv[1])
    entry.type, entry.linkname = getattr(tarfile, sys.argv[2]), sys.argv[3]
    archive.addfile(entry)
EOF
        sed -i "s/^sha256 = .*/sha256 = $(checksum mirror/tiny.tar.gz)/" recipes/tiny.ini
        installs 1
        has "is refused: '$name'"
    done <<EOF
top/../../escaped REGTYPE
$tmp/escaped REGTYPE
top/link SYMTYPE $tmp
top/dir/link SYMTYPE ../../escaped
top/link LNKTYPE top/../../escaped
top/pipe FIFOTYPE
EOF
    [[ -z $(find "$tmp" -name escaped) ]]
}

@test "the CUDA archives are unpacked into one root, after the licence is accepted" {
    tiny
    tiny_gpus
    mkdir -p one/lib/stubs two/nvvm
    touch one/lib/stubs/libcuda.so
    echo bitcode >two/nvvm/libdevice.bc
    printf '%s\n' '[recipe]' 'format = 1' 'name = cuda' 'version = 12.1' '[toolkit]' \
        'licence = https://licence.invalid/' "arch = $(uname -m)" 'libdevice = nvvm/libdevice.bc' \
        'stub = lib/stubs/libcuda.so' >recipes/cuda.ini
    for name in one two; do
        tar -cJf mirror/$name.tar.xz $name
        printf '%s\n' '[archive]' "url = https://nvidia.invalid/$name.tar.xz" "file = $name.tar.xz" \
            "sha256 = $(checksum mirror/$name.tar.xz)" >>recipes/cuda.ini
    done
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
