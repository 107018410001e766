#!/usr/bin/env bats
# A failure stands until a run of its own weight passes, and every command says so.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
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

@test "a store that was moved or copied is broken until its repair, after which programs see it" {
    tiny
    installs 0
    cp -a "$store" copy
    exits 1 verify --prefix copy --vendors "$vendors"
    has "the store was moved or copied"
    mv "$store" moved
    store=$tmp/moved
    verifies 1 --json
    repair
    verifies 0
    active 2
    [[ $(clinfo_of "$vendors" -l) == *Tiny* ]]
    exits 1 rollback --prefix "$store"
    mv moved again
    exits 0 uninstall --prefix again --yes
    [[ ! -e $vendors ]]
}

@test "a vendors folder that the loader cannot list is the verdict" {
    tiny
    installs 0
    chmod 311 "$vendors"
    verifies 1 --if-changed
    has "chmod a+rx $vendors"
}

@test "hidden GPUs are named by every command, and no restart is advised" {
    tiny
    tiny_gpus
    installs 0
    export CUDA_VISIBLE_DEVICES=-1
    for command in verify status; do
        exits 1 $command "${where[@]}" --json
        json '[.verdict, .repair]' '["unknown","unset CUDA_VISIBLE_DEVICES"]'
        has "CUDA_VISIBLE_DEVICES=-1 hides every GPU"
        lacks broken
        lacks restart
    done
    installs 3
    has "unset CUDA_VISIBLE_DEVICES"
    unset CUDA_VISIBLE_DEVICES
    silent
}

@test "an ldd that gives no answer proves nothing, for or against" {
    tiny
    installs 0
    root='' put_program "$tmp/bin/ldd" 'exec sleep 600'
    exits 1 status "${where[@]}" --json
    json '[.verdict, .generations[0].state, .generations[0].verified]' '["unknown","unknown",false]'
    has "ldd gave no answer in 20 s"
    root='' put_program "$tmp/bin/ldd" 'kill -KILL $$'
    verifies 1
    has "cannot be checked"
    installs 1
    installs 1 --rebuild
    has "its libraries cannot be listed"
    active 1
    rm bin/ldd
    verifies 0
}

@test "a CUDA archive in the cache is checked before verify unpacks it" {
    tiny
    tiny_gpus
    tiny_archives
    installs 0 --set cuda=12.1 --mirror "file://$tmp/mirror"
    rm -r "$HOME/.local/state/clsetup/work"
    cp mirror/two.tar.xz "$HOME/.cache/clsetup/one.tar.xz"
    verifies 3
    has "one.tar.xz has the wrong SHA-256 checksum"
    [[ -z $(find "$HOME/.local" -name libdevice.bc) ]]
}

@test "of many logins at once, one checks and the others are silent" {
    tiny
    installs 0
    rm "$HOME/.local/state/clsetup/verified.json"
    touch -d yesterday llvm/lib/libLLVM-tiny.so
    local logins=()
    for login in {1..24}; do
        clsetup verify --if-changed --prefix "$store" >"login-$login" 2>&1 3>&- &
        logins+=($!)
    done
    for login in "${logins[@]}"; do
        wait "$login"
    done
    said=$(cat login-*)
    lacks warning
    [[ $(grep -c 'still good' <<<"$said") == 1 ]] || complain "not one has checked"
}

@test "a run does not erase the failure that another has found meanwhile" {
    tiny
    installs 0
    cp "$HOME/.local/state/clsetup/verified.json" good
    TINY_FAILS=plain verifies 1
    mv "$HOME/.local/state/clsetup/verified.json" failed
    "${unprivileged[@]}" cp good "$HOME/.local/state/clsetup/verified.json"
    # This run's ctest plays the other, which was a verify --all.
    root='' put_program "$tmp/bin/ctest" "cp $tmp/failed $HOME/.local/state/clsetup/verified.json
        exec /usr/bin/ctest \"\$@\""
    sed -i 's/"broken.weight": 2/"broken.weight": 3/' failed
    verifies 1
    has "An earlier run found that"
}
