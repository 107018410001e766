#!/usr/bin/env bats
# Filling a cache, for install --offline.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# Runs the install that the last fetch has named.
follow() {
    local words
    eval "words=($(grep '^  clsetup install --offline' <<<"$output" | sed "s|FOLDER|$tmp/there|"))"
    exits 0 "${words[@]:1}" "${where[@]}" --yes
}

@test "fetch downloads once and builds nothing; the command that it names needs no server" {
    tiny
    serve mirror
    exits 0 fetch "${choose[@]}" --mirror "$url" --dry-run
    has "Download tiny.tar.gz"
    [[ -z $(ls -A "$HOME") ]]
    exits 0 fetch "${choose[@]}" --mirror "$url" --json
    json '[.ok, .cache, .files[].file]' "[true,\"$HOME/.cache/clsetup\",\"tiny.tar.gz\"]"
    cmp mirror/tiny.tar.gz "$HOME/.cache/clsetup/tiny.tar.gz"
    [[ ! -e $HOME/.local/state/clsetup/work ]]
    exits 0 fetch "${choose[@]}" --mirror "$url"
    rm mirror/tiny.tar.gz
    follow
    active 1
    [[ $(grep -c GET server.log) == 1 ]]
}

@test "a damaged file is fetched again, and a wrong one is not kept" {
    tiny
    serve mirror
    mkdir usb
    echo damaged >usb/tiny.tar.gz
    echo wrong good >faults
    exits 1 fetch "${choose[@]}" --mirror "$url" --cache usb
    has "wrong SHA-256"
    lacks "--offline"
    exits 0 fetch "${choose[@]}" --mirror "$url" --cache usb
    cmp mirror/tiny.tar.gz usb/tiny.tar.gz
}

@test "for another machine's facts it takes the CUDA archives too, once their licence is accepted" {
    tiny
    tiny_gpus
    tiny_archives
    serve mirror
    clsetup detect --json --set "llvm=$tmp/llvm/bin/llvm-config" >facts.json
    choose+=(--set cuda=12.1)
    fetch=(fetch "${choose[@]}" --facts facts.json --cache usb --mirror "$url")
    LD_LIBRARY_PATH='' exits 2 "${fetch[@]}"
    has https://licence.invalid/
    run ! grep -q GET server.log
    LD_LIBRARY_PATH='' exits 0 "${fetch[@]}" --yes
    LD_LIBRARY_PATH='' exits 0 "${fetch[@]}"
    [[ $(echo usb/*) == "usb/one.tar.xz usb/tiny.tar.gz usb/two.tar.xz" ]]
    mv usb there
    chmod -R a-w there
    rm mirror/*
    follow
    active 1
}

@test "it names the packages that --offline will not install, and takes what either plan needs" {
    machine ubuntu-26.04-rtx5080
    machine_llvm 20.1.2 /usr/lib/llvm-20
    machine_toolkit /usr/local/cuda 13000
    machine_tools 4.2.0
    exits 0 fetch --sysroot "$root" --dry-run --json
    json '[.files[].file]' '["pocl-6.0.tar.gz"]'
    # This recipe of 6.0 cannot use the LLVM that is there.
    cp -r "$tests/stored/1/recipes" old
    exits 0 fetch --sysroot "$root" --dry-run --json --recipes old --set 'pocl=>=6'
    json '[.files[].file]' '["pocl-6.0.tar.gz","pocl-7.2.tar.gz"]'

    rm -r "$root"
    machine debian-12
    tiny
    exits 0 fetch --sysroot "$tmp/root" --recipes recipes --profile cpu --set pocl=0.1 --set llvm=14
    has "run there:"
    has "  sudo apt-get install -y --no-install-recommends --no-remove "
    has " llvm-14-dev "
}
