#!/usr/bin/env bats
# Bad command lines, recipes and profiles.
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
run|needs a program
EOF
}

@test "with --json an error is one object too" {
    exits 2 plan --nonsense --json
    json .error.message "unknown option '--nonsense'"
}

@test "a bad recipe is refused with its name, line and cause, before anything changes" {
    tiny
    cp recipes/tiny.ini good.ini
    local line=$(($(wc -l <good.ini) + 2))
    while IFS='|' read -r section entry message; do
        cp good.ini recipes/tiny.ini
        recipe "$section" "$entry"
        installs 2
        has "$tmp/recipes/tiny.ini:$line: $message"
    done <<'EOF'
[cmake]|defne = A=1|[cmake] has no key 'defne'
[cmake]|define = A=${llvm.confg}|unknown fact 'llvm.confg'
[cmake]|when = device = cuda|'device = cuda' is not a condition
[cmake]|when = device == gpu|device is never 'gpu'
[cmake]|define = "A=1 ; B"|the quote is not closed
[cmake]|define =|'define' has no value
[cmake]|just words|this line is no key, section or comment
[patch]|file = absent.patch|there is no file 'absent.patch'
[source]|sha256 = 0|'sha256' is given twice
[requires]|llvm = ~14|'~14' is not a range of versions
[install]|prefix = ../out|'../out' is not a relative path
[recipe]|include = tiny.ini|includes are nested more than 4 deep
EOF
    [[ ! -e $store && -z $(ls -A "$HOME") ]]
}

@test "a profile of one's own gives the same plan however it was saved" {
    machine ubuntu-22.04-rtx4070
    printf '[profile]\nformat = 1\ndevices = cuda\nllvm = 15\ninclude = parts/wsl.ini\n' >own.ini
    machine_plan 0 --profile own.ini
    has "Profile own"
    has "LLVM 15"
    local clean=$output
    printf '\xef\xbb\xbf# %0500d\r\n[Profile]\r\n  FORMAT\xc2\xa0=1 # one\r\n\tDevices = "cuda" ; why\r\n  llvm = 15' 0 >own.ini
    machine_plan 0 --profile own.ini
    [[ $output == "$clean" ]]
    iconv -f UTF-8 -t UTF-16 own.ini >wide.ini
    machine_plan 2 --profile wide.ini
    has "wide.ini is UTF-16"
}

@test "a recipe in the configuration folder replaces the one that is built in" {
    machine ubuntu-22.04-rtx4070
    mkdir -p "$HOME/.config/clsetup/recipes"
    sed 's/^llvm = 14, 16/llvm = 15/' "$tests/../recipes/pocl-6.0.ini" >"$HOME/.config/clsetup/recipes/mine.ini"
    machine_plan 0
    has "it is tested with LLVM 15"
}
