#!/usr/bin/env bats
# The worked examples of docs/recipes.md, as they are written; and the links between the pages.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# example HEADING: runs the first block below it, with clsetup looking at the machine in $root.
example() {
    printf '#!/bin/sh\nexec %s "$@" --sysroot %s\n' "$tmp/clsetup" "$root" >bin/clsetup
    chmod +x bin/clsetup
    sed -n "/^## $1/,/^    clsetup plan/s/^    //p" "$tests/../docs/recipes.md" >example.sh
    said=$("${unprivileged[@]}" bash -e example.sh 2>&1) || complain "the example failed"
}

@test "adding a PoCL release" {
    machine ubuntu-26.04-rtx5080
    echo tarball >pocl-7.3.tar.gz
    example 'Adding a PoCL release'
    has "Take pocl-7.3.tar.gz from the cache"
    has "PoCL 7.3 with LLVM 22 is untested"
    printf '[tested]\nllvm = 18\n' >>"$HOME/.config/clsetup/recipes/pocl-7.3.ini"
    exits 0 plan --sysroot "$root" --json
    json .choices.pocl.version 7.3
}

@test "adding a distro" {
    root=$tmp/root
    machine_os ID=mylinux
    machine_tools 3.28.3
    rm "$root"/usr/bin/{cmake,ctest}
    exits 3 plan --sysroot "$root"
    example 'Adding a distro'
    has "Install with apt: clang-18 llvm-18-dev libclang-18-dev libclang-cpp18-dev cmake [root]"
}

@test "a profile" {
    machine ubuntu-22.04-rtx4070
    example 'A profile'
    has "-DENABLE_CUDA=ON"
    has "-DENABLE_HOST_CPU_DEVICES=ON"
    has "/llvm-14/"
}

@test "each link in the docs leads to a file, and to a heading in it" {
    cd "$tests/.."
    links=0
    while IFS='#' read -r page target anchor; do
        file=$(dirname "$page")/${target:-$(basename "$page")}
        [[ -f $file ]] || complain "$page links to $target"
        [[ -z $anchor ]] || sed -nE '/^#+ /{s/^#+ //; s/[^A-Za-z0-9 -]//g; s/ /-/g; p}' "$file" |
            grep -qix -- "$anchor" || complain "$page links to $target#$anchor"
        links=$((links + 1))
    done < <(grep -oE '\]\([^):]+\)' README.md docs/*.md | sed -E 's/:\]\((.*)\)/#\1/')
    ((links > 30))
}
