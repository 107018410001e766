#!/usr/bin/env bats
# Runs that are cut off or meet bad company. tests/faults/ has the failing disk.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

is_gone() {
    ! grep -qs '^State:.[RS]' "/proc/$1/status"
}

# sticks PROGRAM PATTERN: with such arguments, it starts a child that never ends.
sticks() {
    # shellcheck disable=SC2016
    root='' put_program "$tmp/bin/$1" 'case "$*" in '"$2"') sleep 600 & echo $! >"$HOME/stuck"; wait ;; esac
        exec /usr/bin/'"$1"' "$@"'
}

# stopped SIGNAL STATUS: sends it to the running install, once that is stuck.
stopped() {
    wait_until test -s "$HOME/stuck"
    kill "-$1" "$running"
    ends "$2"
}

# interrupted TITLE: Ctrl-C in an upgrade that sticks at this step.
interrupted() {
    another_build
    start_install
    stopped INT 1
    has "error: interrupted"
    [[ $(grep '^==> ' out | tail -1) == "==> $1"* ]] || complain "it was not in: $1"
    is_gone "$(cat "$HOME/stuck")"
    active 1
    rm -f "$HOME/stuck" bin/{patch,cmake,ctest}
}

@test "Ctrl-C stops the children of each step that has any, and the next run goes on" {
    tiny
    neighbour
    installs 0
    sticks patch '-p1*'
    interrupted Patch
    sticks cmake '-S*'
    interrupted Configure
    sticks cmake '--build*'
    interrupted Build
    sticks cmake '--install*'
    interrupted Stage
    TINY_FAULT=hang interrupted Check
    sticks ctest '*--timeout*'
    interrupted "Run PoCL's test suite"
    NEIGHBOUR_FAULT=hang interrupted "Load it together"
    installs 0
    has "Configure PoCL (done before)"
    active 2
}

@test "a killed install leaves no compiler running" {
    tiny
    TINY_BUILD=slow start_install
    stopped KILL 137
    wait_until is_gone "$(cat "$HOME/stuck")"
    nothing_registered
    installs 0
    has "Configure PoCL (done before)"
    lacks "the machine went down"
}

@test "after the machine went down in a build, nothing that it compiled is trusted" {
    tiny
    TINY_BUILD=slow start_install
    stopped KILL 137
    echo another-boot >"$(echo "$HOME"/.local/state/clsetup/work/*/building)"
    installs 0 --verbose
    has "the machine went down during the last build"
    has "--target clean"
}

@test "while one install runs, others are kept out and programs are not" {
    tiny
    generations 2
    another_build
    TINY_BUILD=slow start_install
    wait_until test -s "$HOME/stuck"
    installs 1
    has "another clsetup is working in $store"
    exits 1 uninstall --yes "${where[@]}"
    has "another clsetup is working in $store"
    active 2
    exits 0 verify --quick "${where[@]}"
    stopped TERM 1
    installs 0
}

@test "two installs that start together make one generation" {
    tiny
    start_install
    local first=$running code=0
    run clsetup install --yes "${choose[@]}" "${where[@]}"
    wait "$first" || code=$?
    said=$output$(cat out)
    ((code == 0 || status == 0))
    ((code + status == 0)) || has "another clsetup"
    installs 0
    has "There is nothing to do"
    [[ $(ls -A "$store/gen") == 1 ]]
}

@test "with a home on a Windows drive, the build is elsewhere" {
    tiny
    local enter=(unshare --mount)
    ((EUID == 0)) || enter+=(--map-current-user --keep-caps)
    # shellcheck disable=SC2016
    unprivileged=("${enter[@]}" sh -c 'mount -t tmpfs drvfs "$HOME" && exec "$@"' - "${unprivileged[@]}")
    installs 0
    ls "$TMPDIR"/clsetup-*/work/*/build
    lacks "Windows drive"
    TINY_BUILD=error exits 0 verify "${where[@]}"
    exits 0 uninstall --yes "${where[@]}"
    [[ -z $(ls -A "$TMPDIR") ]]
    exits 0 plan "${choose[@]}" --user
    has "$HOME/.local/share/clsetup is on a Windows drive"
}

@test "a driver that crashes, hangs or prints is a finding" {
    tiny
    tiny_gpus
    installs 0
    cp driver/fake-gpus good
    while IFS='|' read -r fault expected message; do
        cat good - <<<"$fault" >driver/fake-gpus
        exits "$expected" verify --quick --json "${where[@]}"
        json ".error.message // .verdict | contains(\"$message\")" true
    done <<'EOF'
crash|1|driver does not work: it crashed
hang|1|driver does not work: it gave no answer in 20 s
noise|0|good
EOF
    exits 0 detect --json
    json .driver.noise '{"noise":  from the driver'
}

@test "an ICD that crashes, hangs or prints is a finding" {
    tiny
    neighbour
    NEIGHBOUR_FAULT=dies installs 0 --json
    json '.checks[] | select(.name == "neighbour") | .detail | contains("neighbour.icd is broken by itself")' true
    NEIGHBOUR_FAULT=noise TINY_FAULT=noise exits 0 verify --json "${where[@]}"
    json '.checks[0] | [.name, .status, .detail]' '["noise","warn","loading it prints: {\"noise\":  from Tiny"]'
    TINY_FAULT=dies exits 1 verify --json "${where[@]}"
    json '.checks[0].detail' "listing the devices failed: it crashed (Killed)"
    TINY_FAULT=hang exits 1 verify --json "${where[@]}"
    json '.checks[0].detail' "listing the devices failed: it gave no answer in 60 s"
    is_gone "$(cat "$HOME/stuck")"
}
