#!/usr/bin/env bats
# The command line.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "help and version" {
    exits 0 --help
    has "install"
    exits 0 install --help
    has "--accept-failure TEST"
    exits 0 --version
    has "clsetup 0."
}

@test "bad usage is status 2, with the cause" {
    while IFS='|' read -r arguments message; do
        read -ra words <<<"$arguments"
        exits 2 "${words[@]}"
        has "$message"
    done <<'EOF'
instal|Did you mean 'install'?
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
