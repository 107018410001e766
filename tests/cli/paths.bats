#!/usr/bin/env bats
# A path means one place, and an uninstall removes only what clsetup made.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck disable=SC2088,SC2016  # these are for clsetup to read, as a shell has left them
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "a tilde that the shell has left is the home, in every path" {
    tiny
    mv recipes "$HOME"
    root='' machine_llvm 16.0.0 "$HOME/llvm"
    printf '%s\n' '[profile]' 'format = 1' 'devices = cpu' 'llvm = ~/llvm/bin/llvm-config' >"$HOME/own.ini"
    exits 0 install --yes --prefix=~/ocl --vendors=~/vendors --cache=~/kept --recipes=~/recipes \
        --profile=~/own.ini --set pocl=0.1
    [[ ! -e '~' && -e $HOME/kept/tiny.tar.gz ]]
    store=$HOME/ocl vendors=$HOME/vendors active 1
    json '.options[1]' "$HOME/own.ini" "$HOME/ocl/current/receipt.json"
    exits 2 plan --prefix='~nobody-has-this-name/ocl'
    has "is nobody's home"
}

@test "a Windows path, a variable and a path from a folder that is gone are refused" {
    tiny
    while IFS='|' read -r path message; do
        for option in --prefix --vendors --cache --recipes; do
            installs 2 $option "$path"
            has "$option: '$path'"
            has "$message"
        done
    done <<'EOF'
D:\opencl\new|/mnt/d/opencl/new
D:opencl|/mnt/d/opencl
c:/opencl|/mnt/c/opencl
\\wsl$\Ubuntu\opt|is a Windows path
$HOME/ocl|starts with a variable
%USERPROFILE%\ocl|starts with a variable
EOF
    mkdir gone
    cd gone
    rmdir ../gone
    for words in '--prefix rel' '--recipes rel' '--profile rel.ini' '--set llvm=rel/llvm-config'; do
        # shellcheck disable=SC2086
        installs 2 $words
        has "counts from the working folder, which is gone"
    done
    [[ ! -e $store && -z $(ls -A "$HOME") ]]
    installs 0
}

@test "the plan refuses a place that cannot be a folder, or is in another's way" {
    tiny
    touch file
    ln -s nowhere dead
    for option in --prefix --vendors --cache; do
        installs 2 --dry-run $option file
        has "it is a file"
        installs 2 $option file/below
        has "$tmp/file is a file"
        installs 2 $option dead
        has "it is a link to nothing"
    done
    installs 2 --vendors "$store/current"
    installs 2 --prefix "$HOME/.local/state/clsetup/work/ocl"
    [[ ! -e $store && -z $(ls -A "$HOME") ]]
}

@test "a store is the same by any link, and by '..'" {
    tiny
    mkdir opt
    ln -s opt link
    installs 0 --prefix link/clsetup
    for name in "$store" link/clsetup recipes/../opt/clsetup; do
        installs 0 --prefix "$name"
        has "There is nothing to do"
    done
    TINY_FAILS=plain exits 1 verify --prefix link/clsetup
    verifies 1 --quick
    has "An earlier run found that"
    exits 0 uninstall --prefix link/clsetup --yes
    [[ ! -e $store && ! -e $vendors ]]
}

@test "a store that the first release made through a link is whole by its real name" {
    tiny
    installs 0
    ln -s opt link
    ln -sf "$tmp/link/clsetup/current/pocl.icd" "$vendors/clsetup-pocl.icd"
    sed -i "s|$tmp/opt|$tmp/link|" "$store"/{changes.json,gen/1/pocl.icd} "$HOME/.local/state/clsetup/verified.json"
    jq --arg sum "$(checksum "$store/gen/1/pocl.icd")" '(.files[] | select(.path == "pocl.icd")).sha256 = $sum' \
        "$store/gen/1/receipt.json" >receipt
    cat receipt >"$store/gen/1/receipt.json"
    verifies 0
    exits 0 uninstall --prefix "$store" --yes
    [[ ! -e $store && ! -e $vendors ]]
}

@test "a prefix that others cannot read is a warning, where they can read the entry" {
    tiny
    "${unprivileged[@]}" mkdir -m 750 private
    installs 0 --dry-run --prefix private/ocl
    has "warning: other users cannot read what is in $tmp/private"
    installs 0 --dry-run --prefix private/ocl --vendors private/vendors
    lacks "other users"
    installs 0 --dry-run
    lacks "other users"
}

@test "doctor --fix leaves an entry alone that is only closed to this user" {
    tiny
    installs 0
    echo "$store/gen/1/lib/libtiny.so" >"$vendors/by-hand.icd"
    chmod 000 opt
    exits 1 doctor --fix --yes --vendors "$vendors"
    has "clsetup-pocl.icd leads into $tmp/opt, which is closed to this user"
    has "by-hand.icd leads into $tmp/opt"
    [[ $(ls "$vendors") == $'by-hand.icd\nclsetup-pocl.icd' ]]
}

@test "uninstall calls only the downloads safe to remove, in a folder that --cache names" {
    tiny
    installs 0 --cache "$HOME"
    exits 0 uninstall "${where[@]}" --yes --cache "$HOME"
    has "$HOME/tiny.tar.gz (downloads)"
    lacks "$HOME (downloads)"
}

@test "names that were in the prefix before are neither used nor removed" {
    tiny
    mkdir -p "$store"/gen/{.old,.new,7}
    echo mine | tee "$store"/{lock,gen/.old/a,gen/.new/b,gen/7/c} >/dev/null
    ln -s 7 "$store/gen/.pending"
    local before
    before=$(snapshot opt)
    exits 0 uninstall "${where[@]}" --yes
    generations 4
    exits 0 rollback "${where[@]}"
    exits 0 uninstall "${where[@]}" --yes
    [[ $(snapshot opt) == "$before" ]]
    rm -r "$store/gen"
    : >"$store/lock"
    exits 0 uninstall "${where[@]}" --yes
    has "Nothing is installed"
    echo '{"mine": 1}' >"$store/changes.json"
    installs 2
    has "changes.json is not clsetup's"
}

@test "another store's work folder stays: unverified, shared or unfinished" {
    tiny
    installs 0 --prefix unverified --vendors unverified/vendors --no-verify
    installs 0
    generations 3
    another_build
    TINY_BUILD=error installs 1 --prefix unfinished --vendors unfinished/vendors
    works=$HOME/.local/state/clsetup/work
    exits 0 uninstall "${where[@]}" --yes
    [[ $(find "$works" -name configured | wc -l) == 2 ]]
    exits 0 uninstall --prefix unfinished --yes
    [[ $(ls "$works") == $(jq -r .build.key unverified/current/receipt.json) ]]
    exits 0 uninstall --prefix unverified --yes
    [[ ! -e $HOME/.local/state/clsetup ]]
}
