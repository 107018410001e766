# shellcheck shell=bash
# A minimal Debian root for one case, which has a mount namespace of its own.

cache=${FRESH_CACHE:-/var/cache/clsetup-fresh}
proxy=(${http_proxy:+"http_proxy=$http_proxy"} ${https_proxy:+"https_proxy=$https_proxy"})

debian_mirror() {
    [[ -z ${FRESH_MIRROR:-} ]] || { echo "$FRESH_MIRROR" && return; }
    # shellcheck disable=SC2016  # apt's own notation
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# make_base SUITE: the root that each case on that suite copies. The rename marks it as whole.
make_base() {
    local base=$cache/$1/base mirror
    mirror=$(debian_mirror)
    [[ ! -d $base ]] || return 0
    [[ -n $mirror ]] || fail "apt has no Debian mirror: run apt-get update, or set FRESH_MIRROR"
    step "debootstrap $1"
    rm -rf --one-file-system "$base.new"
    mkdir -p "$cache/$1/archives"
    debootstrap --variant=minbase --include=sudo,ca-certificates --cache-dir="$cache/$1/archives" \
        "$1" "$base.new" "$mirror" >"$cache/$1/log" || fail "debootstrap failed: see $cache/$1/log"
    mv "$base.new" "$base"
}

# new_root SUITE: sets $root to a new machine, with a user who has sudo and with no package lists.
# shellcheck disable=SC2154  # the caller makes $scratch
new_root() {
    make_base "$1"
    root=$(mktemp -d -p "$scratch")
    cp -a "$cache/$1/base/." "$root"
    cp --remove-destination /etc/resolv.conf /etc/hosts "$root/etc"
    rm -rf "$root"/var/lib/apt/lists/*
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/scratch-root"
    # A mirror may be a snapshot, and the lists of testing expire within a week.
    echo 'Acquire::Check-Valid-Until "false";' >"$root/etc/apt/apt.conf.d/snapshot"
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    mount --bind "$cache/$1/archives" "$root/var/cache/apt/archives"
    make_dev
    as_root useradd --create-home --shell /bin/bash user
    echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
}

# A /dev of its own: the root sees no GPU, and removing it cannot reach this machine's devices.
make_dev() {
    local node
    mount -t tmpfs -o mode=755 dev "$root/dev"
    for node in null zero full random urandom tty; do cp -a "/dev/$node" "$root/dev"; done
    mkdir -m 1777 "$root/dev/shm" "$root/dev/pts"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
    ln -s pts/ptmx "$root/dev/ptmx"
    ln -s /proc/self/fd "$root/dev/fd"
    ln -s fd/0 "$root/dev/stdin"
    ln -s fd/1 "$root/dev/stdout"
    ln -s fd/2 "$root/dev/stderr"
}

as_root() {
    chroot "$root" env -i HOME=/root PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
        "${proxy[@]}" "$@" </dev/null
}

# as_user LINE: what the user types at a new prompt, in their home.
as_user() {
    as_root setpriv --reuid=user --regid=user --init-groups env --chdir=/home/user \
        HOME=/home/user USER=user PATH=/usr/local/bin:/usr/bin:/bin bash -ec "$1"
}

# apt_install PACKAGE...: what the case supposes that the user has.
apt_install() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" \
        >"$scratch/apt.log" 2>&1 || fail "apt could not install $*:"$'\n'"$(tail "$scratch/apt.log")"
}
