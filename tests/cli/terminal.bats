#!/usr/bin/env bats
# What a person sees on a terminal, and what a pipe gets in its place.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

time='[0-9.]+ s$'

# install_on COLUMNS [OPTION...]
install_on() {
    terminal "$1" clsetup install "${choose[@]}" "${where[@]}" "${@:2}"
}

# The lines of the steps, as the screen has them now.
steps() {
    grep -E '^(  ok|  \.\.|FAIL)  ' <<<"$said"
}

@test "an install asks, leaves one line a step with its time, and says what to try next" {
    tiny
    install_on 80
    shows 'Go ahead\? \[y/N\]'
    planned=$(grep -cE '^ +[0-9]+\. ' <<<"$said")
    press y Enter
    shows 'exit status 0'
    [[ $(steps | wc -l) == "$planned" && $(steps | grep -cE "^  ok  .*$time") == "$planned" ]] ||
        complain "not one line for each of $planned steps"
    has 'PoCL 0.1 is installed and verified'
    has 'That took'
    has 'Try next:'
    # Only a command that is to be pasted may be wider.
    (($(grep -v '^  .*clsetup ' <<<"$said" | wc -L) < 80)) || complain "too wide"
    look -e
    has $'\e[32m'
}

@test "a download shows a bar, its bytes and its speed, and its clock runs while it waits" {
    tiny
    serve mirror
    echo held >faults
    install_on 80 --yes --mirror "$url"
    shows '^  \.\.  Download tiny.* \[#{7}-{7}\] [0-9.]+ kB of [0-9.]+ kB, [0-9.]+ k?B/s +[2-9]\.. s$'
    touch go
    shows 'exit status 0'
    shows "^  ok  Download tiny[^#]*$time"
}

@test "the build and the suite show counts, and Ctrl-C marks the step that it ends" {
    tiny
    TINY_HANGS="it's/odd+" install_on 80 --yes
    shows "^  \\.\\.  Run PoCL.* \\[#+-+\\] 2 of 3 +$time"
    press C-c
    shows 'exit status 1'
    shows "^FAIL  Run PoCL.*$time"
    [[ $(steps | grep -c 'Run PoCL') == 1 ]] || complain "the step is there twice"
    nothing_registered
}

@test "a failed step is marked, above its error" {
    tiny
    TINY_BUILD=error install_on 80 --yes
    shows 'exit status 1'
    shows "^FAIL  Build PoCL.*$time"
    has 'this does not compile'
    lacks '  ..  '
}

@test "on a narrow terminal each step still has one line" {
    tiny
    install_on 30 --yes
    shows 'exit status 0'
    [[ $(steps | wc -l) == $(grep -cE '^ +[0-9]{1,2}\. [A-Z][a-z]+( |$)' <<<"${said%%  ok  *}") ]] ||
        complain "not one line a step"
    (($(steps | wc -L) < 30)) || complain "too wide"
}

@test "NO_COLOR keeps the redrawn lines, without colour" {
    tiny
    NO_COLOR=1 install_on 80 --yes
    shows 'exit status 0'
    shows "^  ok  Configure PoCL +$time"
    look -e
    lacks $'\e'
}

@test "a pipe and a dumb terminal get plain lines" {
    tiny
    installs 0
    has '==> Configure PoCL'
    lacks $'\e'
    lacks $'\r'
    terminal 80 env TERM=dumb clsetup verify "${where[@]}"
    shows 'exit status 0'
    look -e
    has '==> '
    lacks $'\e'
}

@test "a folded command of the plan can still be pasted" {
    tiny
    exits 0 plan "${choose[@]}" "${where[@]}"
    whole=$(grep -o 'cmake -S.*' <<<"$output")
    terminal 80 clsetup plan "${choose[@]}" "${where[@]}"
    shows 'exit status 0'
    lacks "$whole"
    said=$(sed -z 's/ \\\n */ /g' <<<"$said")
    has "$whole"
}
