#!/usr/bin/env bats
# clsetup with no command.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

own_install() {
    tiny
    where=(--user)
    installs 0 "$@"
    export OCL_ICD_VENDORS=$HOME/.local/share/clsetup/vendors/
}

@test "with no OpenCL it names the command to start with, and writes nothing" {
    mkdir empty
    before=$(snapshot "$HOME")
    OCL_ICD_VENDORS=$tmp/empty/ exits 0
    has "Install  none by clsetup"
    has "# start with this"
    has "clsetup doctor"
    lacks "clsetup bench"
    [[ $(snapshot "$HOME") == "$before" ]]
}

@test "with an install it says how that stands, and which device works" {
    own_install
    exits 0
    has "PoCL 0.1, generation 1 in $HOME/.local/share/clsetup, verified"
    has "OpenCL works on"
    has "clsetup bench"
    lacks "clsetup verify"
    rm llvm/lib/libLLVM-tiny.so
    exits 0
    has ", broken"
    has "libLLVM-tiny.so"
    lacks "OpenCL works on"
}

@test "an unverified install is sent to verify" {
    own_install --no-verify
    exits 0
    has ", unverified"
    has "clsetup verify"
}
