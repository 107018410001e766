#!/usr/bin/env bats
# The package managers, all of them fakes, through the root helper.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# Makes the tiny recipe need a program that only this manager's package brings.
with_manager() {
    [[ -e recipes ]] || {
        tiny
        recipe '[need widget]' 'program = widget' '[install]' 'keep = libm.so*'
    }
    rm -rf bin/widget "$store" "$vendors" "$HOME"/{manager-calls,sudo-calls,was-locked}
    for name in apt-get apt-mark dpkg-query dnf rpm pacman zypper; do
        cp "$tests/fakes/bin/manager.sh" "bin/$name"
    done
    printf '%s\n' '[recipe]' 'format = 1' 'name = packages' '[distro]' 'when = distro.id != none' \
        "manager = $1" 'forbid = nvidia-driver*' 'llvm_prefix = /usr' '[package widget]' \
        'name = widget-dev' >recipes/packages.ini
}

called() {
    for call; do
        grep -q -- "$call" "$HOME/manager-calls" || complain "never called: $call"
    done
}

@test "each manager installs what is missing, under one sudo, and uninstall lists it" {
    for manager in apt dnf pacman zypper; do
        with_manager $manager
        installs 0
        [[ $(wc -l <"$HOME/sudo-calls") == 1 ]]
        json '.packages | sort' '["libwidget","widget-dev"]' "$store/changes.json"
        case $manager in
        apt) called '^apt-get update' '^apt-mark manual libmaths1$' ;;
        dnf) called '^dnf -y makecache' '^dnf -y mark install libmaths1$' ;;
        pacman) called '^pacman --database --asexplicit libmaths1$' ;;
        zypper) called ' refresh$' ;;
        esac
        exits 0 uninstall --yes "${where[@]}" --json
        json '.packages | sort' '["libwidget","widget-dev"]'
        [[ -e bin/widget ]]
    done
}

@test "uninstall takes back the marks that the install made" {
    with_manager apt
    installs 0
    exits 0 uninstall --yes "${where[@]}"
    has "clsetup added these packages"
    has "libwidget widget-dev"
    called '^apt-mark auto libmaths1$'
}

@test "a library that an installed package has lost is repaired by that package" {
    with_manager apt
    installs 0
    rm llvm/lib/libLLVM-tiny.so
    exits 1 verify "${where[@]}" --json
    json .repair "sudo apt-get install --reinstall libmaths1"
}

@test "a root helper that is killed is named, and the same command finishes" {
    with_manager apt
    FAKE_MANAGER=slow start_install
    wait_until test -s "$HOME/installer"
    kill -KILL "$(cat "$HOME/installer")"
    touch "$HOME/go-on"
    ends 1
    has "error: the root helper has stopped"
    nothing_registered
    wait_until test -e bin/widget
    installs 0
    exits 0 uninstall --yes "${where[@]}"
    has "has no record that they came"$':\n'widget-dev
}

@test "a plan reports a simulation only where one ran, and asks for no root" {
    with_manager apt
    exits 0 plan "${choose[@]}"
    has "apt's simulation adds 2 packages (4.5 MB to download)"
    [[ ! -e $HOME/sudo-calls && ! -e bin/widget ]]
    with_manager dnf
    exits 0 plan "${choose[@]}"
    has "dnf was not asked yet"
    [[ ! -e $HOME/manager-calls ]]
}

# vetoed FAULT MESSAGE MANAGER...: the simulation stops the install before any package comes.
vetoed() {
    for manager in "${@:3}"; do
        with_manager "$manager"
        FAKE_MANAGER=$1 installs 3
        has "$2"
        [[ ! -e bin/widget ]]
    done
}

@test "no manager may bring an NVIDIA driver" {
    vetoed driver "would also install nvidia-driver-535" apt dnf pacman zypper
}

@test "no manager may remove a package" {
    vetoed removes "would remove precious" apt dnf zypper
}

@test "a name that the manager lacks is a refusal, whatever the user's language" {
    LANGUAGE=de vetoed unknown "has no package" apt dnf pacman zypper
}

@test "a held lock is waited for" {
    for manager in apt dnf pacman zypper; do
        with_manager $manager
        FAKE_MANAGER=locked installs 0
        has "another program is using $manager"
    done
}

@test "Ctrl-C lets a package transaction finish, and stops after it" {
    with_manager apt
    FAKE_MANAGER=slow start_install
    wait_until test -s "$HOME/installer"
    json .requested '["widget-dev"]' "$store/changes.json"
    kill -INT "$running" "$(cat "$HOME/installer")"
    touch "$HOME/go-on"
    ends 1
    has "error: interrupted"
    [[ -e bin/widget ]]
    json '.packages | length' 2 "$store/changes.json"
    nothing_registered
}

@test "an interrupted dpkg gets its repair named" {
    with_manager apt
    FAKE_MANAGER=interrupted installs 1
    has "sudo dpkg --configure -a"
}

@test "packages that do not bring what was needed stop the install" {
    with_manager apt
    FAKE_MANAGER=useless installs 3
    has "did not bring all that is needed"
    nothing_registered
}

@test "a profile that only installs packages leaves the generation in place" {
    with_manager apt
    installs 0
    rm bin/widget
    printf '%s\n' '[profile]' 'format = 1' 'pocl = none' '[need widget]' 'program = widget' >only.ini
    exits 0 install --yes --recipes recipes --profile only.ini "${where[@]}"
    [[ -e bin/widget && $(readlink "$store/current") == gen/1 ]]
}
