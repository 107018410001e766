#!/usr/bin/env bats
# doctor --fix, and the uninstall that undoes it.
# shellcheck disable=SC2030,SC2031  # each test has its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

fixes() {
    exits "$1" doctor --fix --yes "${look[@]}" "${@:2}"
}

undoes() {
    exits 0 uninstall --yes --prefix "$store"
    [[ $(snapshot "$@") == "$before" && ! -e $store ]] || complain "it is not as it was"
}

listed() {
    clinfo_of "${2:-$vendors}" -l | grep -q "$1" || complain "clinfo lacks $1"
}

@test "dead entries go aside and texts are mended; uninstall brings each byte back" {
    here
    library "$tmp/libcpu.so.2"
    printf '%s\r\n' libpocl.so.2 >vendors/pocl.icd
    entry gone.icd /usr/lib/libgone.so
    entry gone.icd.clsetup-off "an older one"
    entry old.icd "$tmp/libcpu.so.2.1"
    ln -s /nowhere vendors/link.icd
    before=$(snapshot vendors)
    fixes 0
    has "OpenCL works on"
    [[ $(echo vendors/*.icd) == "vendors/old.icd vendors/pocl.icd" ]]
    [[ $(cat vendors/gone.icd.clsetup-off2) == /usr/lib/libgone.so ]]
    listed Neighbour
    listed "Portable Computing Language"
    json '.repairs | length' 4 "$store/changes.json"
    fixes 0
    has "nothing here that --fix can repair"
    undoes vendors
}

@test "it shows its plan and asks; a dry run, no terminal or a no changes nothing" {
    here
    entry gone.icd /usr/lib/libgone.so
    before=$(snapshot vendors "$HOME")
    exits 1 doctor --fix --dry-run --json "${look[@]}"
    json '.steps[] | "\(.kind): \(.summary)"' "repair: Set $vendors/gone.icd aside, as gone.icd.clsetup-off"
    exits 2 doctor --fix "${look[@]}"
    has "1. Set $vendors/gone.icd aside"
    has "--yes"
    run "${unprivileged[@]}" script -qec "./clsetup doctor --fix ${look[*]}" /dev/null <<<n
    [[ $status == 1 && $output == *"Go ahead?"*cancelled* ]]
    [[ $(snapshot vendors "$HOME") == "$before" && ! -e $store ]]
    run "${unprivileged[@]}" script -qec "./clsetup doctor --fix ${look[*]}" /dev/null <<<y
    [[ -e vendors/gone.icd.clsetup-off ]]
}

@test "a stray is registered under a free name" {
    here
    library "$HOME/.local/lib/libpocl.so"
    put "$HOME/.local/etc/OpenCL/vendors/pocl.icd" "$HOME/.local/lib/libpocl.so\n"
    entry pocl.icd /usr/lib/libgone.so
    before=$(snapshot vendors "$HOME")
    fixes 0
    listed Neighbour
    undoes vendors "$HOME"
}

@test "nvidia.icd is added, in a folder that was not there" {
    here
    vendors=$tmp/etc/OpenCL/vendors
    look=(--vendors "$vendors" --prefix "$store")
    mkdir etc
    machine_driver "$tmp/driver" 'cuda 12080; gpu 8 0 A100'
    library "$tmp/driver/libnvidia-opencl.so.1"
    export LD_LIBRARY_PATH=$tmp/driver NEIGHBOUR_DEVICES=gpu
    before=$(snapshot etc)
    fixes 0 --json
    json '[.ok, .steps[0].kind, (.findings | any(.severity == "error"))]' '[true,"repair",false]'
    [[ $(cat "$vendors/nvidia.icd") == libnvidia-opencl.so.1 ]]
    listed "gpu 0"
    undoes etc
}

@test "conda sees our install through every generation, and no root is asked for" {
    tiny
    installs 0
    look=("${where[@]}")
    export CONDA_PREFIX=$HOME/conda
    root='' put "$CONDA_PREFIX/lib/libOpenCL.so.1"
    before=$(snapshot "$CONDA_PREFIX")
    finds 1 error:conda-loader
    fixes 0
    generations 1
    [[ $(cat "$CONDA_PREFIX"/etc/OpenCL/vendors/*.icd) == "$store/gen/2/lib/libtiny.so" ]]
    listed Tiny "$CONDA_PREFIX/etc/OpenCL/vendors"
    [[ ! -e $HOME/sudo-calls ]]
    undoes "$CONDA_PREFIX"
}

@test "with no store, repairs that need no root are recorded in the user's own" {
    here
    entry pocl.icd 'libpocl.so.2\r'
    before=$(snapshot vendors)
    exits 0 doctor --fix --yes --vendors "$vendors"
    has "'clsetup uninstall --user' undoes them"
    lacks "packages are installed"
    [[ ! -e $HOME/sudo-calls ]]
    store=$HOME/.local/share/clsetup
    undoes vendors
}

@test "a closed folder goes through the root helper, and a failure there loses nothing" {
    here
    entry pocl.icd 'libpocl.so.2\r'
    chmod 555 vendors
    before=$(snapshot vendors)
    # The fake sudo gives no root.
    fixes 1
    has "Permission denied"
    [[ -e $HOME/sudo-calls && $(snapshot vendors) == "$before" ]]
    undoes vendors
}

@test "uninstall leaves an entry that someone has changed since, and its old file" {
    here
    entry pocl.icd 'libpocl.so.2\r'
    fixes 0
    rm vendors/pocl.icd
    entry pocl.icd /opt/mine.so
    exits 0 uninstall --yes --prefix "$store"
    [[ $(cat vendors/pocl.icd) == /opt/mine.so && -e vendors/pocl.icd.clsetup-off ]]
}

@test "killed at any write or rename, a repair is undone by uninstall" {
    here
    library "$tmp/libcpu.so"
    entry cpu.icd "$tmp/libcpu.so\r"
    entry gone.icd /usr/lib/libgone.so
    before=$(snapshot vendors)
    killed=0
    for call in fsync rename,renameat renameat2; do
        for ((when = 1; ; when++)); do
            run "${unprivileged[@]}" env ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null \
                -e "inject=$call:signal=KILL:when=$when" ./clsetup doctor --fix --yes "${look[@]}"
            code=$status
            [[ -e vendors/cpu.icd ]]
            exits 0 uninstall --yes --prefix "$store"
            [[ $(snapshot vendors) == "$before" ]]
            ((code == 137)) || break
            killed=$((killed + 1))
        done
        ((code == 0))
    done
    ((killed > 10))
}

@test "what is risky stays advice" {
    here
    second_pocl
    entry a.icd "$pocl"
    entry b.icd "$second"
    before=$(snapshot vendors)
    fixes 1
    has "icd-clash"
    [[ $(snapshot vendors) == "$before" && ! -e $store ]]
}

@test "options that do not go together" {
    exits 2 doctor --fix --sysroot .
    has "cannot go with --sysroot"
    exits 2 doctor --fix --report
    exits 2 doctor --dry-run
    exits 2 doctor --sysroot nowhere
    has "needs a folder"
}
