#!/usr/bin/env bats
# A generation that lacks fixes which its recipe now has.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# fix NAME [LINE...]: gives the recipe a patch, and a [fix] with these further lines.
fix() {
    printf -- '--- /dev/null\n+++ b/%s\n@@ -0,0 +1 @@\n+mended\n' "$1" >"recipes/010-$1.patch"
    recipe '[patch]' "file = 010-$1.patch" "[fix $1]" "patch = $1" "wrong = $1 is wrong." "${@:2}"
}

# Makes the active generation one of this built-in release, as its receipt tells it.
pose_as() {
    jq --arg version "$1" '.choices.pocl.version = $version | .options = []' \
        "$store/current/receipt.json" >receipt
    cat receipt >"$store/current/receipt.json"
}

@test "every command says what is wrong with it, as a warning, and the install mends it" {
    tiny
    where=(--user)
    installs 0
    export OCL_ICD_VENDORS=$HOME/.local/share/clsetup/vendors/
    fix gpu 'when = device == cuda'
    local name command words
    for name in one two three four five; do fix $name; done
    for command in '' status doctor 'verify --quick'; do
        # shellcheck disable=SC2086
        exits 0 $command
        has "warning: Generation 1 in $HOME/.local/share/clsetup lacks 5 fixes"
        has "three is wrong."$'\n'"  | And 2 more"
        has "$ clsetup install --profile cpu"
    done
    exits 0 status --json
    json '.generations[0] | [.verified, .missing_fixes[4]]' '[true,{"name":"five","wrong":"five is wrong."}]'
    eval "words=($(jq -r .warning.fix <<<"$output"))"
    exits 0 "${words[@]:1}" --yes
    exits 0 status --json
    json '[.warning, .missing_fixes, [.generations[].missing_fixes | length]]' '[null,[],[5,0]]'
}

@test "known faults fail the maths check without breaking it, and excuse nothing else" {
    tiny
    installs 0
    fix other
    TINY_FAULT=maths verifies 1 --quick
    fix tgamma 'fails_maths = yes'
    TINY_FAULT=maths installs 1
    installs 0
    TINY_FAULT=maths verifies 1 --quick

    export TINY_FAULT=maths
    exits 0 rollback "${where[@]}"
    has "tgamma is wrong."
    verifies 0 --if-changed
    has "so: the maths check failed on cpu 0 of Tiny"
    lacks broken
    lacks nvidia-smi
    silent
    verifies 0 --json
    json '[.ok, .verdict, .verified, (.checks[] | select(.name == "maths" or .name == "suite").status)]' \
        '[true,"flawed",false,"warn","pass"]'
    exits 0 status "${where[@]}"
    has "flawed, lacks 2 fixes, active"
    exits 0 doctor "${where[@]}"
    lacks "OpenCL works"
    TINY_FAULT=edge verifies 1 --quick
    TINY_FAULT=crash verifies 1 --quick
    TINY_FAULT=early verifies 1 --quick
}

@test "a known fault of the run time leaves an earlier generation flawed, and no more" {
    tiny
    installs 0
    fix events 'fails_runtime = yes'
    TINY_FAULT=early verifies 0 --quick --json
    json '[.verdict, (.checks[] | select(.name == "runtime").status)]' '["flawed","warn"]'
    TINY_FAULT=maths verifies 1 --quick
    TINY_FAULT=early installs 1
}

@test "a login is told once, and once more when a newer clsetup has another fix" {
    tiny
    tiny_gpus
    installs 0
    pose_as 6.0
    # An earlier clsetup, whose recipe had no such fix.
    mv clsetup newer
    sed 's/patch = wide-fill/patch = none-such/' newer >clsetup
    chmod +x clsetup
    verifies 0 --quick
    verifies 0 --if-changed
    has "A new install fixes that:"$'\n'"  $ clsetup install --prefix $store"
    silent
    mv newer clsetup
    verifies 0 --if-changed --verbose
    has "Filling a buffer"
    lacks "Check each device"
    silent
    verifies 0 --if-changed --json
    json '[.warning, any(.missing_fixes[]; .name == "wide-fill")]' '[null,true]'

    # These two would stay as they are after the same install.
    pose_as 7.2
    exits 0 status "${where[@]}"
    has "It is PoCL 7.2, which is untested"
    has "--set pocl=6.0"
    pose_as 6.0
    mkdir -p "$HOME/.config/clsetup"
    cp -r "$tests/stored/1/recipes" "$HOME/.config/clsetup"
    exits 0 status "${where[@]}"
    has "Your own recipe for PoCL 6.0 would not mend that"
}
