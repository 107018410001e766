#!/usr/bin/env bats
# Passwords, and text that would steer a terminal, reach no screen and no file.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

passwords=(hush 'hush@hush' 'hush#hush' 'hush/hush' "hush@hush/hush?hush hush'%")

# The last output and all that clsetup has stored are free of the password.
kept_secret() {
    lacks hush
    ! grep -rls hush "$HOME" "$store" || complain "those files hold it"
}

@test "a mirror's login works, whatever its password holds, and is never shown or stored" {
    tiny
    serve mirror
    for password in "${passwords[@]}"; do
        rm -rf "$store" "$HOME/.cache"
        echo "joe:$password" >login
        installs 0 --verbose --mirror "http://joe:$password@${url#*//}"
        has "$url/tiny.tar.gz"
        kept_secret
    done
    rm -r "$HOME/.cache" "$store"
    installs 0 --dry-run --json --mirror "http://joe:hush@${url#*//}"
    kept_secret
    installs 1 --json --mirror "http://joe:hush@${url#*//}"
    has "The server wants a login"
    kept_secret
    installs 2 --mirror "joe:hush@${url#*//}"
    kept_secret
}

@test "so does one in a recipe, and a token; the install then has nothing more to do" {
    tiny
    serve mirror
    echo joe:hush/hush >login
    sed -i "s|^url = .*|url = http://joe:hush/hush@${url#*//}/tiny.tar.gz?v=1\&token=hush|" recipes/tiny.ini
    installs 0 --verbose
    kept_secret
    json .build.source.url "$url/tiny.tar.gz?v=1&token=" "$store/current/receipt.json"
    installs 0
    has "There is nothing to do"
}

@test "the list of processes does not show it" {
    tiny
    choose+=(--mirror http://joe:hush@mirror.invalid --cache mirror)
    TINY_BUILD=slow start_install
    wait_until test -s "$HOME/stuck"
    said=$(tr '\0' ' ' <"/proc/$running/cmdline")
    has "--mirror http://mirror.invalid"
    lacks hush
    kill "$running"
    ends 1
}

@test "a receipt that holds one does not show it, and the next install takes it out" {
    tiny
    installs 0 --mirror http://mirror.invalid --cache mirror
    cp "$store/gen/1/receipt.json" clean
    sed -i 's|//mirror.invalid|//joe:hush@hush/@mirror.invalid|' "$store/gen/1/receipt.json"
    rm "$vendors/clsetup-pocl.icd"
    for command in status verify 'verify --json' 'doctor --report' 'doctor --report --json'; do
        # shellcheck disable=SC2086
        exits 1 $command "${where[@]}"
        has "--mirror http://mirror.invalid"
        lacks hush
    done
    installs 0
    kept_secret
    cmp clean "$store/gen/1/receipt.json"
    sed -i 's|//mirror.invalid|//joe:hush@mirror.invalid|' "$store/gen/1/receipt.json"
    installs 0
    kept_secret
    [[ $(stat -c %a "$HOME/.local/state/clsetup/logs") == 700 ]]
}

@test "a proxy's login works likewise, and a 407 names the proxy and the remedy" {
    tiny
    serve mirror
    for password in "${passwords[@]}" 123/hush; do
        rm -rf "$HOME/.cache"
        echo "joe:$password" >login
        http_proxy="http://joe:$password@${url#*//}" exits 0 fetch "${choose[@]}" --mirror http://mirror.invalid
        kept_secret
    done
    rm -r "$HOME/.cache"
    ALL_PROXY="joe:hush#@${url#*//}" installs 1 --mirror http://mirror.invalid
    has "The proxy $url (from ALL_PROXY) wants a login, and refuses yours. Set ALL_PROXY"
    kept_secret
    http_proxy=http://joe:hush@hush@127.0.0.1:port installs 1 --mirror http://mirror.invalid
    kept_secret
    http_proxy=http://joe:hush@127.0.0.1:1 installs 1 --mirror http://mirror.invalid
    has "The proxy http://127.0.0.1:1 (from http_proxy) cannot be reached"
    kept_secret
    http_proxy=$url no_proxy=127.0.0.1 installs 1 --mirror http://127.0.0.1:1
    lacks "The proxy"
}

@test "a certificate that is not trusted names the proxy and the remedy" {
    tiny
    serve mirror
    https_proxy=$url installs 1 --mirror https://mirror.invalid
    has "The proxy $url (from https_proxy) may show certificates of its own"
    has "CURL_CA_BUNDLE"
    SSL_CERT_FILE=$tmp/absent installs 1 --mirror "$secure_url"
    has "SSL_CERT_FILE must name a file of certificates"
    means 'E: Failed to fetch http://mirror.invalid/a.deb  407  Proxy Authentication Required' proxy-login
    means 'Certificate verification failed: The certificate is NOT trusted.' certificate-untrusted
}

# An escape, a delete, U+009B and its bare byte, U+202E and U+2066.
steering=$'\e[2J\x7f\xc2\x9b2J\x9b\xe2\x80\xae\xe2\x81\xa6'

# The output has the marked text, and nothing that steers.
tame() {
    has MARK
    ! LC_ALL=C grep -aE $'\e|\x7f|\x9b|\xe2\x80\xae|\xe2\x81\xa6' <<<"$said" || complain "it steers"
}

@test "control characters in an .icd, a profile or a log do not reach the terminal" {
    here
    echo "/lib/MARK$steering.so" >"$vendors/odd$steering.icd"
    for form in --verbose --json; do
        exits 0 detect --vendors "$vendors" $form
        tame
        exits 1 doctor "${look[@]}" $form
        tame
        exits 1 doctor "${look[@]}" --report $form
        tame
        exits 1 doctor "${look[@]}" --fix --dry-run $form
        tame
        echo "MARK$steering CL_INVALID_VALUE" >log
        exits 0 explain log $form
        tame
    done
    tiny
    printf '%s\n' '[profile]' 'format = 1' 'devices = cpu' "summary = MARK$steering" '[warn]' \
        "message = $steering" >own.ini
    choose[3]=own.ini
    echo "error: MARK$steering" >"$HOME/compiler-says"
    TINY_BUILD=says installs 1 --verbose
    tame
    said=$(cat "$HOME"/.local/state/clsetup/logs/*)
    tame
    echo "MARK$steering = 1" >>own.ini
    installs 2
    has "own.ini:7"
    said+=MARK
    tame
}
