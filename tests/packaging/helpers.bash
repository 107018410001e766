# shellcheck shell=bash disable=SC2154  # bats sets $status and $output
bats_require_minimum_version 1.5.0

checkout=$(realpath "$BATS_TEST_DIRNAME/../..")
unset MAKEFLAGS MAKELEVEL MFLAGS BUILD PREFIX DESTDIR CC CFLAGS CPPFLAGS LDFLAGS SOURCE_DATE_EPOCH \
    DEB_BUILD_OPTIONS

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

complain() {
    printf '%s\n' "$1" "$output" >&2
    return 1
}

has() {
    [[ $output == *"$1"* ]] || complain "the output lacks: $1"
}

lacks() {
    [[ $output != *"$1"* ]] || complain "the output has: $1"
}

# in_checkout ARGUMENT...: make, with the build that `make test` has made.
in_checkout() {
    make -s -C "$checkout" "$@"
}

is_hardened() {
    run -0 env LC_ALL=C readelf --wide --program-headers --dynamic --dyn-syms "$1"
    has 'GNU_RELRO'
    has 'BIND_NOW'
    has 'NOW PIE'
    has '__stack_chk_fail'
    has 'printf_chk'
    lacks ' RWE '
}
