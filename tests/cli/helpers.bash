# shellcheck shell=bash disable=SC2154  # bats sets $status, $output and $stderr
# Every test gets a scratch home, and runs clsetup without root.
bats_require_minimum_version 1.5.0

tests=$BATS_TEST_DIRNAME/..
build=${BUILD:-$tests/../build}

setup() {
    umask 000
    tmp=$(mktemp -d)
    chmod 777 "$tmp"
    mkdir "$tmp/bin" "$tmp/home" "$tmp/tmp"
    cp "${CLSETUP:-$build/clsetup}" "$tmp/clsetup"
    cp "$tests/fakes/bin/sudo.sh" "$tmp/bin/sudo"
    export HOME=$tmp/home TMPDIR=$tmp/tmp PATH=$tmp/bin:/usr/local/bin:/usr/bin:/bin
    unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME SUDO_UID LD_LIBRARY_PATH \
        CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_VISIBLE_DEVICES CONDA_PREFIX OCL_ICD_VENDORS \
        OCL_ICD_FILENAMES OPENCL_VENDOR_PATH WSL_DISTRO_NAME "${!POCL_@}" \
        {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY CURL_CA_BUNDLE
    unprivileged=(env)
    ((EUID != 0)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    cd "$tmp" || return
}

teardown() {
    [[ -z ${server:-} ]] || kill "$server"
    [[ ! -S $tmp/tmux ]] || tmux -S "$tmp/tmux" kill-server
    chmod -R u+rwX "$tmp"
    rm -rf "$tmp"
}

clsetup() {
    "${unprivileged[@]}" "$tmp/clsetup" "$@"
}

# exits STATUS ARGUMENT...: runs clsetup. $output is its standard output, $said both streams.
exits() {
    run --separate-stderr clsetup "${@:2}" </dev/null
    said=$output$'\n'$stderr
    ((status == $1)) || complain "clsetup ${*:2} exited with $status, not $1"
}

complain() {
    printf '%s\n%s\n' "$1" "${said:-}" >&2
    return 1
}

has() {
    local text
    for text in "$@"; do [[ $said == *"$text"* ]] || complain "missing: $text"; done
}

lacks() {
    local text
    for text in "$@"; do [[ $said != *"$text"* ]] || complain "unwanted: $text"; done
}

# json FILTER VALUE [FILE]: of the last output, or of the file.
json() {
    local value
    if (($# > 2)); then value=$(jq -rc "$1" "$3"); else value=$(jq -rc "$1" <<<"$output"); fi
    [[ $value == "$2" ]] || complain "$1 is $value, not $2"
}

# Serves a folder on the loopback interface, at $url and $secure_url.
# shellcheck disable=SC2034
serve() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1,DNS:mirror.invalid -keyout key.pem -out cert.pem 2>/dev/null
    python3 "$tests/fakes/server.py" "$1" >server.log 2>server.errors 3>&- &
    server=$!
    wait_until test -s server.log
    read -r url secure_url <server.log
}

# A digest of all that is in these folders.
snapshot() {
    find "$@" -printf '%p %y %l %m\n' -type f -exec sha256sum {} + | sort
}

wait_until() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.1
    done
    complain "still not true: $*"
}

# shellcheck source=tests/cli/machine.bash
. "$BATS_TEST_DIRNAME/machine.bash"
# shellcheck source=tests/cli/doctor.bash
. "$BATS_TEST_DIRNAME/doctor.bash"
# shellcheck source=tests/cli/tiny.bash
. "$BATS_TEST_DIRNAME/tiny.bash"
# shellcheck source=tests/cli/terminal.bash
. "$BATS_TEST_DIRNAME/terminal.bash"
