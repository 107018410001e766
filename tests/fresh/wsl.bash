# shellcheck shell=bash disable=SC2154  # tests/fresh/run sets $checkout and $scratch, new_root $root
# The README's command on stand-ins for the distros that people run under WSL. Each is a Debian root
# with that distro's name and the versions of its tools.

# pose_as KEY=VALUE...
pose_as() {
    rm "$root/etc/os-release"
    printf '%s\n' ID_LIKE=debian "$@" >"$root/etc/os-release"
}

# Lets apt take from Debian 13 what the root's own release lacks.
also_trixie() {
    echo "deb $(debian_mirror) trixie main" >"$root/etc/apt/sources.list.d/trixie.list"
    printf '%s\n' 'Package: *' 'Pin: release n=trixie' 'Pin-Priority: 100' >"$root/etc/apt/preferences"
}

# default_gcc VERSION
default_gcc() {
    local name
    apt_install "g++-$1"
    for name in cc:gcc gcc:gcc c++:g++ g++:g++; do
        ln -s "/usr/bin/${name#*:}-$1" "$root/usr/local/bin/${name%:*}"
    done
}

rust_tools() {
    local tool
    apt_install sudo-rs rust-coreutils
    install -m 4755 "$root/usr/lib/cargo/bin/sudo" "$root/usr/bin/sudo"
    # Debian's has settings that sudo-rs does not know.
    printf '%s\n' 'root ALL=(ALL) ALL' '@includedir /etc/sudoers.d' >"$root/etc/sudoers"
    for tool in "$root"/usr/lib/cargo/bin/coreutils/*; do
        tool=$root/usr/bin/${tool##*/}
        [[ $tool == */coreutils || ! -e $tool ]] || ln -f "$root/usr/bin/coreutils" "$tool"
    done
    expect '^sudo-rs' as_user 'sudo --version'
    expect uutils as_user 'install --version'
}

# first_install LLVM GCC CMAKE: the major versions that it must build with.
first_install() {
    local password command
    password=$(mktemp -u XXXXXXXXXXXX)
    serve_mirror
    lay_fake_wsl "$root"
    clone
    as_user 'mkdir -p .config/clsetup/recipes'
    cp "$mirror/cuda-12.9.ini" "$root/home/user/.config/clsetup/recipes"
    chroot "$root" chpasswd <<<"user:$password"
    echo 'user ALL=(ALL) ALL' >"$root/etc/sudoers.d/user"
    rm -rf "$root"/var/lib/apt/lists/*
    # So that sudo finds the terminal.
    mount --bind /dev/pts "$root/dev/pts"

    command="cd clsetup && $(readme '[.]\/bootstrap install') --mirror $mirror_url"
    step "$command: the fake driver computes wrong, so it ends at the first check"
    python3 "$checkout/tests/e2e/terminal.py" "$password" chroot "$root" su --login --whitelist-environment=TERM user \
        --session-command "$command; test \$? = 1" | tee "$scratch/said"
    for line in "^LLVM +$1" 'Download cuda_nvcc' 'device: Fake GPU' 'sgemm.*wrong result'; do
        expect "$line" cat "$scratch/said"
    done
    expect "CXX compiler identification is GNU $2[.]" as_user 'cat .local/state/clsetup/logs/*'
    expect "version $3[.]" as_user 'cmake --version'

    step "unverified, it is registered, and runs what the fake driver can"
    echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
    as_user "clsetup install --yes --quiet --no-verify --profile wsl-nvidia --mirror $mirror_url"
    expect 'Device #0: Fake GPU' as_user 'clinfo -l'
    expect 'compiles on Fake GPU' as_user 'clsetup compile clsetup/tests/e2e/functions.cl'
    cp "$checkout/build/pocl-tests" "$root/usr/local/bin"
    expect '^37 of 37 are right' as_user 'FAKE_CUDA_VERBOSE=1 pocl-tests'
    expect '[.]entry sgemm' grep -rh --include='*.ptx' '[.]entry' "$root/home/user"
    find "$root/home/user" -path '*/work/*/source' -prune -o -name '*.ptx' -print0 |
        xargs -0 -n1 "$cache/cuda/bin/ptxas" -arch=sm_89 -w -o /dev/null
}

ubuntu_22_04() {
    new_root bookworm
    pose_as ID=ubuntu VERSION_ID=22.04 VERSION_CODENAME=jammy
    default_gcc 11
    first_install 14 11 3
}

ubuntu_24_04() {
    new_root trixie
    pose_as ID=ubuntu VERSION_ID=24.04 VERSION_CODENAME=noble
    default_gcc 13
    first_install 18 13 3
}

ubuntu_26_04() {
    new_root testing
    also_trixie
    pose_as ID=ubuntu VERSION_ID=26.04 VERSION_CODENAME=resolute
    default_gcc 15
    rust_tools
    first_install 18 15 4
}

kali() {
    new_root testing
    also_trixie
    pose_as ID=kali VERSION_CODENAME=kali-rolling
    default_gcc 15
    first_install 19 15 4
}

# Itself, with whichever gcc it has.
debian_testing() {
    new_root testing
    first_install 22 '[0-9]+' 4
}
