#!/usr/bin/env bats
# The command line.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

commands() {
    clsetup --help | sed -nE 's/^  ([a-z]+) .*/\1/p'
}

@test "help and version" {
    exits 0 install --help
    has "--accept-failure TEST"
    [[ $(clsetup help install) == "$output" && $(clsetup -h install) == "$output" ]]
    exits 0 --version
    has "clsetup 0."
    [[ $(clsetup doctor -V) == "$output" ]]
}

@test "each command's help fits 80 columns, and has examples that it accepts" {
    (($(commands | wc -l) >= 15))
    for command in $(commands); do
        exits 0 "$command" --help
        (($(wc -L <<<"$output") < 80)) || complain "too wide"
        mapfile -t examples < <(sed -nE 's/^  clsetup ([^#>]*).*/\1/p' <<<"$output")
        ((${#examples[@]})) || complain "no example"
        for example in "${examples[@]}"; do
            read -ra words <<<"$example"
            exits 0 --version "${words[@]}"
        done
    done
}

@test "the manual page has each command and option, and no other" {
    page=$tests/../man/clsetup.1.scd
    diff <(commands | sort) <(sed -nE '/^# COMMANDS/,/^# OPTIONS/s/^\*([a-z]+)\*.*/\1/p' "$page" | sort)
    options=$(for command in $(commands); do clsetup "$command" --help; done |
        sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p')
    diff <(sort -u <<<"$options"$'\n--version') \
        <(sed -nE 's/^(\*-.\*, )?\*(--[a-z0-9-]+)\*.*/\2/p' "$page" | sort)
}

@test "bad usage is status 2, with the cause" {
    while IFS='|' read -r arguments message; do
        read -ra words <<<"$arguments"
        exits 2 "${words[@]}"
        has "$message"
    done <<'EOF'
instal|Did you mean 'install'?
remove|Did you mean 'uninstall'?
Doctor|Did you mean 'doctor'?
version|Did you mean '--version'?
x|'clsetup --help' lists the commands
--json|no command was given
install -yes|Did you mean '--yes'?
install --dry|Did you mean '--dry-run'?
status --quik|See 'clsetup status --help'
plan --profile wsl|Did you mean 'wsl-intel' or 'wsl-nvidia'?
plan --profile amd|Use one of: cpu,
completions|needs one shell
completions bas|Did you mean 'bash'?
plan --profle cpu|Did you mean '--profile'?
plan --profile wsl-nvida|Did you mean 'wsl-nvidia'?
plan --profile|--profile needs a value
plan --jobs 0|needs a number above 0
plan --set llvm|has no '='
plan --set lvm=14|Did you mean 'llvm'?
plan --set devices=gpu|'gpu' is not a device
plan --set llvm=new|not a range of versions
plan --profile cpu --set pocl=5.0|no recipe for PoCL 5.0
plan --mirror ftp://mirror.invalid|needs a URL or 'distro'
plan --sysroot /nowhere|needs a folder
plan --recipes /nowhere|there is no recipe in /nowhere
plan cpu|takes no argument
detect --quick|detect has no option --quick
install --no-verify|needs a --profile
install --sysroot /|Add --dry-run
verify --quick --all|not both
rollback --to last|needs a number above 0
status --rebuild|status has no option --rebuild
run|needs a program
EOF
}

@test "with --json an error is one object too" {
    exits 2 plan --nonsense --json
    json .error.message "unknown option '--nonsense'"
}

@test "output that cannot be written is a failure, and a quiet one if its reader has left" {
    to_full_disk() { clsetup detect >/dev/full; }
    to_no_reader() {
        local pipe
        exec {pipe}> >(:)
        wait $!
        clsetup detect >&"$pipe"
    }
    run to_full_disk
    [[ $status == 1 && $output == *"cannot write the output: No space left on device" ]]
    run to_no_reader
    [[ $status == 1 && -z $output ]]
}
