#!/usr/bin/env bats
# A failure stands until a run of its own weight passes, and every command says so.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# stands COMMAND: the last JSON answer calls it broken, until that command passes.
stands() {
    json '[.verdict, .recheck]' "[\"broken\",\"$1\"]"
}

@test "a failed suite outlasts the quick checks, whether they pass or fail" {
    tiny
    installs 0
    TINY_FAILS=plain verifies 1
    verifies 1 --quick --json
    stands "clsetup verify --prefix $store"
    json '[.verified, ([.checks[].status] | unique)]' '[false,["pass"]]'
    has "PoCL's suite failed on cpu 0 of Tiny"
    TINY_FAULT=edge verifies 1 --quick
    has "an earlier failure stands too"
    verifies 1 --if-changed --json
    stands "clsetup verify --prefix $store"
    json .checks '[]'
    echo newer >>llvm/lib/libLLVM-tiny.so
    verifies 1 --if-changed
    has "sgemm: right"
    verifies 0
    silent

    # Whichever run has found it, a quick check's failure is cleared by that check.
    TINY_FAULT=edge verifies 1
    verifies 0 --quick
}

@test "a failure of verify --all outlasts the suite, a repair and a rollback" {
    tiny
    generations 2
    local all="clsetup verify --prefix $store --all"
    TINY_FAILS=other verifies 1 --all
    verifies 1 --json
    stands "$all"
    rm "$vendors/clsetup-pocl.icd"
    installs 1 --json
    stands "$all"
    active 2

    exits 0 rollback "${where[@]}"
    verifies 0 --quick
    exits 0 status "${where[@]}" --json
    json '[.generations[] | [.verified, .state]]' '[[true,"verified"],[false,"broken"]]'
    exits 0 rollback "${where[@]}" --to 2
    has "$all"
    verifies 1 --if-changed

    echo damaged >>"$store/current/share/README"
    installs 1 --json
    stands "$all"
    active 3
    verifies 0 --all
    silent
}

@test "after a wrong result, no command says that the install works" {
    tiny
    where=(--user)
    installs 0
    export OCL_ICD_VENDORS=$HOME/.local/share/clsetup/vendors/
    TINY_FAULT=edge exits 1 verify
    exits 1 status --json
    stands "clsetup verify --user --quick"
    json '.generations[0].verified' false
    exits 1 doctor
    has "has failed a check: the SGEMM failed"
    lacks "OpenCL works"
    exits 0
    has ", broken"
    has "clsetup verify --user --quick"
    lacks "OpenCL works"
    installs 1 --no-verify
    has "the SGEMM failed"
}

@test "a test that passes only on its rerun is in the answer and in the receipt" {
    tiny
    TINY_FLAKY=plain installs 0 --json
    local rerun='.checks[] | select(.name == "rerun") | "\(.status): \(.detail)"'
    json "$rerun" "warn: plain passed when rerun alone, after it had failed"
    json "$rerun" "warn: plain passed when rerun alone, after it had failed" "$store/current/receipt.json"
}
