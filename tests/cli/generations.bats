#!/usr/bin/env bats
# An install that converges; status, rollback and uninstall.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "with nothing to do, install says so, asks nothing and changes nothing" {
    tiny
    installs 0
    local before
    before=$(snapshot "$store" "$vendors" "$HOME")
    exits 0 install "${choose[@]}" "${where[@]}"
    has "There is nothing to do"
    installs 0 --json
    json '[.ok, .generation, .steps, .device.type, [.platforms[].name]]' '[true,1,[],"cpu",["Tiny"]]'
    [[ $(snapshot "$store" "$vendors" "$HOME") == "$before" ]]
}

@test "a generation needs neither its build tools nor its source to stay" {
    tiny
    tiny_gpus
    installs 0
    rm -r cuda llvm/bin mirror "$HOME/.cache" "$HOME/.local"
    installs 0 --offline
    has "There is nothing to do"
}

@test "after a driver update install checks, and builds only for a driver that is too old" {
    tiny
    tiny_gpus
    installs 0
    sed -i s/12080/13000/ driver/fake-gpus
    installs 0 --json
    json '[.generation, [.steps[].kind]]' '[1,["verify"]]'
    installs 0
    has "There is nothing to do"
    sed -i s/13000/11080/ driver/fake-gpus
    root='' machine_toolkit "$tmp/cuda" 11080
    installs 0
    has "generation 1 is replaced: it was built with CUDA 12.8"
    active 2
}

@test "an unverified install is unverified until verify or install has run the suite" {
    tiny
    installs 0 --no-verify
    verifies 0 --if-changed
    has "It is unverified until PoCL's suite has passed"
    silent
    verifies 0 --quick --json
    json '[.verdict, .verified]' '["good",false]'
    exits 0 status "${where[@]}"
    has "unverified, active"
    installs 0 --no-verify
    has "but unverified"
    installs 0 --dry-run
    has "Run PoCL's test suite"
    verifies 0
    verifies 0 --quick
    exits 0 status "${where[@]}" --json
    json '.generations[0].verified' true
    rm "$HOME/.local/state/clsetup/verified.json"
    installs 0 --json
    json '[.generation, [.steps[].kind]]' '[1,["verify","tests","suite"]]'
}

@test "status lists the last three generations, and the older ones' builds go with them" {
    tiny
    exits 0 status "${where[@]}" --json
    json '[.current, .generations]' '[null,[]]'
    generations 4
    exits 0 status "${where[@]}" --json
    json '[.current, .registered, [.generations[] | [.generation, .active, .verified]]]' \
        '[4,true,[[2,false,true],[3,false,true],[4,true,true]]]'
    [[ $(echo "$store"/gen/*) == "$store/gen/2 $store/gen/3 $store/gen/4" ]]
    [[ $(find "$HOME/.local/state/clsetup/work" -name configured | wc -l) == 3 ]]
}

@test "rollback goes back one generation at a time, and --to goes to any" {
    tiny
    exits 1 rollback "${where[@]}"
    has "nothing is installed"
    generations 3
    exits 0 rollback "${where[@]}" --dry-run
    has "Make generation 2 the active one"
    active 3
    exits 0 rollback --prefix "$store" --json
    json '[.ok, .generation]' '[true,2]'
    active 2
    exits 0 verify "${where[@]}"
    exits 0 rollback "${where[@]}"
    active 1
    exits 1 rollback "${where[@]}"
    has "no generation before 1"
    exits 2 rollback "${where[@]}" --to 7
    exits 0 rollback "${where[@]}" --to 3
    active 3
}

@test "rollback refuses a generation whose libraries are gone, or whose files are damaged" {
    tiny
    installs 0
    cp "$build/fakes/libneighbour.so" tiny-0.1/libtiny.so
    tar -czf mirror/tiny.tar.gz tiny-0.1
    trust_tarball
    installs 0
    mv llvm/lib/libLLVM-tiny.so .
    exits 1 rollback "${where[@]}"
    has "generation 1 would not work: it cannot load without $tmp/llvm/lib/libLLVM-tiny.so"
    exits 0 status "${where[@]}" --json
    json '[.generations[].problem != null]' '[true,false]'
    mv libLLVM-tiny.so llvm/lib
    echo damaged >>"$store/gen/1/lib/libtiny.so"
    exits 1 rollback "${where[@]}"
    has "libtiny.so is damaged"
    active 2
}

@test "uninstall asks, and leaves the machine as it was but for the downloads" {
    tiny
    neighbour
    echo /old/libpocl.so >"$vendors/clsetup-pocl.icd"
    chmod 644 "$vendors/clsetup-pocl.icd"
    mkdir -p opt "$HOME/.local/state/other"
    local before
    before=$(snapshot opt "$vendors" "$HOME/.local")
    generations 2
    exits 0 uninstall --prefix "$store" --dry-run
    has "Unregister $vendors/clsetup-pocl.icd (as it was before)"
    exits 2 uninstall --prefix "$store"
    active 2
    exits 0 uninstall --prefix "$store" --yes
    has "$HOME/.cache/clsetup (downloads)"
    [[ $(snapshot opt "$vendors" "$HOME/.local") == "$before" ]]
    exits 0 uninstall --prefix "$store" --yes
    has "Nothing is installed"
}

@test "uninstall leaves what is someone else's, and another store's build" {
    tiny
    installs 0 --prefix "$tmp/second" --vendors "$tmp/its-vendors"
    generations 1
    echo mine >"$store/notes"
    rm "$vendors/clsetup-pocl.icd"
    echo /theirs/libpocl.so >"$vendors/clsetup-pocl.icd"
    exits 0 uninstall "${where[@]}" --yes
    [[ $(ls -A "$store") == notes && $(cat "$vendors/clsetup-pocl.icd") == /theirs/libpocl.so ]]
    TINY_BUILD=error exits 0 verify --prefix "$tmp/second"
}

@test "an install of one's own is removed with no root" {
    tiny
    where=(--user)
    installs 0
    exits 0 uninstall --user --yes
    [[ ! -e $HOME/.local/share && ! -e $HOME/sudo-calls ]]
}

@test "a newer format is refused by every command, and stays untouched" {
    tiny
    generations 2
    rm "$vendors/clsetup-pocl.icd"
    local file before
    for file in gen/1/receipt.json gen/2/receipt.json changes.json; do
        sed -i 's/"format": 1/"format": 2/' "$store/$file"
        before=$(snapshot "$store" "$vendors")
        installs 2
        for command in verify status rollback uninstall; do
            exits 2 $command --yes "${where[@]}"
            has "$store/$file"
        done
        [[ $(snapshot "$store" "$vendors") == "$before" ]]
        sed -i 's/"format": 2/"format": 1/' "$store/$file"
    done
}

@test "a receipt with only the members that format 1 began with does for every command" {
    tiny
    generations 2
    local file
    for file in "$store"/gen/*/receipt.json; do
        jq --slurpfile first "$tests/stored/1/receipt.json" \
            'with_entries(select(.key | in($first[0]))) | del(.facts.driver.version)' "$file" >receipt
        cat receipt >"$file"
    done
    rm -r "$HOME/.local"
    installs 0
    has "There is nothing to do"
    exits 0 rollback "${where[@]}"
    exits 0 verify "${where[@]}" --json
    json '[.verdict, .changes]' '["good",[]]'
    exits 0 uninstall "${where[@]}" --yes
    [[ ! -e $store && ! -e $vendors ]]
}
