#!/usr/bin/env bats
# ./bootstrap on a machine that lacks the build packages. apt, sudo and make are fakes.
# shellcheck disable=SC2016  # the fakes' own text
# shellcheck source=tests/packaging/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

fake() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

bare_machine() {
    mkdir bin build
    cp "$checkout/bootstrap" .
    cp /bin/echo build/clsetup
    fake id 'echo 1000'
    fake sudo 'echo "$*" >>sudo-calls; exec env -i "PATH=$PATH" "$@"'
    fake apt-get 'echo "$* by ${http_proxy:-} ${HTTPS_PROXY:-} ${no_proxy:-}" >>apt-calls'
    fake pkg-config 'grep -qs ^install apt-calls'
    fake make true
    PATH=$PWD/bin:$PATH
}

# answered TEXT: a dry run on a terminal.
answered() {
    echo "$1" | script -qec './bootstrap install --dry-run' /dev/null
}

@test "a dry run asks before it installs a package" {
    bare_machine
    run -2 ./bootstrap install --dry-run </dev/null
    has libinih-dev
    has "Add --yes"
    run -1 answered n
    has "[y/N]"
    [[ ! -e apt-calls && ! -e sudo-calls ]]
    run -0 answered y
    has "install --dry-run"
    grep -q '^install .*libinih-dev' apt-calls
}

@test "the proxy reaches apt, escaped, and is on no command line" {
    bare_machine
    run -0 env 'http_proxy=http://joe:hush@a/b#c@proxy.invalid:3128' HTTPS_PROXY=joe:hush@proxy.invalid \
        no_proxy=a,b ./bootstrap install --dry-run --yes </dev/null
    lacks hush
    run -0 cat sudo-calls
    lacks hush
    run -0 grep ^install apt-calls
    has 'by http://joe:hush%40a%2Fb%23c@proxy.invalid:3128 http://joe:hush@proxy.invalid a,b'
}
