# shellcheck shell=bash
# For scripts that run as root in a private mount namespace, and leave the machine as it was.

# shellcheck disable=SC2034  # for the scripts
checkout=$(realpath "$(dirname "$0")/../..")
# shellcheck disable=SC2034  # the one that `./bootstrap test` installs
test_llvm=${TEST_LLVM:-19}

# Starts the calling script again in a namespace of its own, ready for a system-wide install.
# Sets $scratch and $source_options.
enter_namespace() {
    scratch=${CLSETUP_TEST_SCRATCH:-}
    if [[ -z $scratch ]]; then
        local status=0
        scratch=$(mktemp -d)
        chmod 755 "$scratch"
        CLSETUP_TEST_SCRATCH=$scratch unshare --mount --propagation private bash "$0" "$@" || status=$?
        rm -rf "$scratch"
        exit "$status"
    fi
    unset SUDO_UID SUDO_GID SUDO_USER XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
    shadow_system
    provide_tarball
}

# Lets entries be added to and replaced in a folder. Its subfolders stay the real ones.
shadow() {
    local copy entry
    copy=$(mktemp -d -p "$scratch")
    chmod 755 "$copy"
    find "$1/" -mindepth 1 -maxdepth 1 -type f,l -exec cp -a -t "$copy" {} +
    for entry in "$1"/*; do
        if [[ -e $entry && ! -e $copy/${entry##*/} && ! -L $entry && $entry != "${2:-}" ]]; then
            if [[ -d $entry ]]; then mkdir "$copy/${entry##*/}"; else touch "$copy/${entry##*/}"; fi
            mount --rbind "$entry" "$copy/${entry##*/}"
        fi
    done
    mount --rbind "$copy" "$1"
}

# Makes private all that a system-wide install changes.
shadow_system() {
    cp -a /etc "$scratch/etc"
    mount --bind "$scratch/etc" /etc
    rm -f /etc/OpenCL/vendors/clsetup-pocl.icd
    shadow /opt /opt/clsetup
    [[ ! -d /var/lib/apt ]] || shadow /var/lib/apt
    [[ ! -d /var/cache/ldconfig ]] || hide /var/cache/ldconfig
}

hide() {
    mount -t tmpfs hidden "$1"
}

step() {
    printf '\n## %s\n' "$*"
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect PATTERN COMMAND...: the command succeeds, and a line of its output matches.
expect() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || fail "$* exited with $?:"$'\n'"$output"
    grep -E -- "$pattern" <<<"$output" || fail "$* printed no '$pattern':"$'\n'"$output"
}

# refused PATTERN COMMAND...: the same, for a command that exits with 1.
refused() {
    local pattern=$1 output status=0
    shift
    output=$("$@" 2>&1) || status=$?
    echo "$output"
    ((status == 1)) || fail "$* exited with $status, not 1"
    grep -qE -- "$pattern" <<<"$output" || fail "$* printed no '$pattern'"
}

# Sets $source_options for a real build, which never calls PoCL's own host: the tarball is
# $POCL_TARBALL, or else comes from Debian through apt.
# shellcheck disable=SC2034
provide_tarball() {
    source_options=(--mirror distro)
    [[ -n ${POCL_TARBALL:-} ]] || return 0
    install -D -m 644 "$POCL_TARBALL" "$scratch/mirror/pocl-6.0.tar.gz"
    source_options=(--mirror "file://$scratch/mirror")
}
