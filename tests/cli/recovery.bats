#!/usr/bin/env bats
# Every state has a way out.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

all_gone() {
    [[ ! -e $store && ! -L $vendors/clsetup-pocl.icd ]] || complain "something is left"
}

@test "a record that lists an entry below a file stops nothing" {
    tiny
    installs 0
    echo mine >file
    jq --arg path "$tmp/file/clsetup-pocl.icd" '.entries += [{$path}]' "$store/changes.json" >record
    cat record >"$store/changes.json"
    rm "$vendors/clsetup-pocl.icd"
    verifies 1 --json
    repair
    exits 0 uninstall --prefix "$store" --yes
    all_gone
    [[ $(cat file) == mine ]]
}

@test "a damaged changes.json is named, stops no command, and an install starts a new one" {
    tiny
    generations 2
    for damage in '' '\0\0\0' '{"format": 1, "entr' '{"format": 1, "entries": 7}'; do
        printf '%b' "$damage" >"$store/changes.json"
        for command in status verify; do
            exits 0 $command --prefix "$store"
            has "changes.json is damaged"
        done
        exits 0 doctor "${where[@]}"
        has store-record-damaged
        installs 0
        json '[.entries[] | [.path, .was_link]]' "[[\"$vendors/clsetup-pocl.icd\",null]]" "$store/changes.json"
        cmp <(printf '%b' "$damage") "$store/changes.json.damaged"
    done
    : >"$store/changes.json"
    exits 0 rollback --prefix "$store"
    : >"$store/changes.json"
    installs 0 --rebuild
    : >"$store/changes.json"
    exits 0 uninstall --prefix "$store" --yes
    has "undoes no repair"
    all_gone
}

@test "a forgotten --prefix is taken from the entry, or else named" {
    tiny
    installs 0
    exits 0 uninstall --prefix other --vendors "$vendors" --yes
    has "clsetup uninstall --prefix $store"
    exits 0 status --user
    has "clsetup status --prefix $store"
    active 1
    exits 0 verify --vendors "$vendors"
    exits 0 uninstall --vendors "$vendors" --yes
    all_gone
}

@test "after the store was deleted by hand, uninstall removes the entry and the builds" {
    tiny
    for options in "--prefix=$store" "--vendors=$vendors"; do
        installs 0
        rm -r "$store"
        exits 1 verify --if-changed "$options"
        has "clsetup-pocl.icd still leads there"
        exits 0 uninstall "$options" --yes
        all_gone
        [[ ! -e $HOME/.local/state/clsetup ]]
    done
}

@test "after an uninstall the line for ~/.profile is silent, also without the program" {
    tiny
    installs 0
    echo 'clsetup verify --if-changed' >"$HOME/.profile"
    exits 0 uninstall "${where[@]}" --yes
    has "take its line out of $HOME/.profile"
    silent
    verifies 0 --if-changed --json
    json '[.verdict, .verified]' '["absent",false]'
    [[ ! -e $HOME/.local/state/clsetup ]]
    line=$(grep '^    .*clsetup verify --if-changed' "$tests/../docs/upkeep.md")
    [[ -n $line && -z $(PATH=$tmp/bin /bin/sh -c "$line" 2>&1) ]]
}

@test "an entry that someone replaced after the install is put back too" {
    tiny
    installs 0
    rm "$vendors/clsetup-pocl.icd"
    echo /theirs/libpocl.so >"$vendors/clsetup-pocl.icd"
    installs 0
    exits 0 uninstall "${where[@]}" --yes
    [[ $(cat "$vendors/clsetup-pocl.icd") == /theirs/libpocl.so ]]
}

@test "a bad file in the configuration is one of doctor's findings, and stops only a plan" {
    here
    neighbour
    config=$HOME/.config/clsetup
    for kind in recipes profiles knowledge knowledge/applications; do
        mkdir -p "$config/$kind"
        echo 'not INI' >"$config/$kind/bad.ini"
        exits 0 doctor "${look[@]}" --for pyopencl --json
        says config-refused "$config/$kind/bad.ini:1"
        has device-works
        exits 0
        exits 0 detect
        [[ $kind == knowledge* ]] || exits 2 plan --profile cpu
        rm "$config/$kind/bad.ini"
    done
}

@test "a run that is kept out names the process, and says when that is paused" {
    tiny
    TINY_BUILD=slow start_install
    wait_until test -s "$HOME/stuck"
    installs 1
    has "another clsetup is working in $store: process $running"
    has "Let it finish"
    kill -STOP "$running"
    installs 1
    has "kill $running; kill -CONT $running"
    kill "$running"
    kill -CONT "$running"
    ends 1
    installs 0
}
