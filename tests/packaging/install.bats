# make install and make uninstall, and the compiler's flags.
# shellcheck disable=SC2154  # helpers.bash sets $checkout
load helpers

@test "install puts each file below a DESTDIR and a PREFIX with spaces, whatever the umask" {
    umask 077
    in_checkout install DESTDIR="$PWD/a stage" PREFIX="/o'my prefix"
    [[ $(ls) == "a stage" && $(ls "a stage") == "o'my prefix" ]]
    cd "a stage/o'my prefix"
    run -0 bin/clsetup --version
    cmp share/bash-completion/completions/clsetup <(bin/clsetup completions bash)
    cmp share/zsh/site-functions/_clsetup <(bin/clsetup completions zsh)
    cmp share/fish/vendor_completions.d/clsetup.fish <(bin/clsetup completions fish)
    cmp share/systemd/user/clsetup-verify.service "$checkout/systemd/clsetup-verify.service"
    cmp share/doc/clsetup/LICENSE "$checkout/LICENSE"
    cmp share/doc/clsetup/docs/use.md "$checkout/docs/use.md"
    run -0 man -M "$PWD/share/man" -w 1 clsetup
    run -0 man -M "$PWD/share/man" -w 5 clsetup-recipe
    [[ $(find . -type f ! -perm 644 -printf '%p %m') == './bin/clsetup 755' ]]
    [[ -z $(find . -type d ! -perm 755) ]]
}

@test "uninstall removes all that install put, even without scdoc, and nothing else" {
    in_checkout install DESTDIR="$PWD/a stage" PREFIX="/my prefix"
    touch "a stage/my prefix/"{bin,share/man/man1}/other
    in_checkout uninstall DESTDIR="$PWD/a stage" PREFIX="/my prefix" SCDOC=absent-scdoc
    [[ $(find . ! -type d -printf '%f ') == 'other other ' && -z $(find . -name '*clsetup*') ]]
    in_checkout uninstall DESTDIR="$PWD/a stage" PREFIX="/my prefix"
}

@test "without scdoc, install leaves the manual pages out and says so" {
    run -0 in_checkout install DESTDIR="$PWD" SCDOC=absent-scdoc
    has "need scdoc"
    [[ -x usr/local/bin/clsetup && ! -e usr/local/share/man ]]
}

@test "the unit's PATH has the program for /usr and for /usr/local" {
    for prefix in /usr /usr/local; do
        in_checkout install DESTDIR="$PWD" PREFIX=$prefix
        [[ -x .$prefix/bin/clsetup ]]
        run -0 cat ".$prefix/share/systemd/user/clsetup-verify.service"
        has 'ExecStart=/usr/bin/env clsetup '
        has ":$prefix/bin:"
    done
}

# macros VARIABLE=VALUE...: what the compiler defines, with the command that make gives it.
macros() {
    local command
    command=$(in_checkout -n BUILD="$PWD" "$PWD/src/base/sha256.o" "$@" | tail -1)
    (cd "$checkout" && sh -c "${command% -MMD *} -Werror -dM -E src/base/sha256.c")
}

@test "the caller's flags keep the hardening, unless they say otherwise" {
    run -0 macros CFLAGS=-O3 CPPFLAGS=-DMINE
    has 'define MINE 1'
    has 'define __SSP_STRONG__'
    has 'define _FORTIFY_SOURCE'
    run -0 macros CPPFLAGS=-D_FORTIFY_SOURCE=1 CFLAGS='-O2 -fno-stack-protector'
    has 'define _FORTIFY_SOURCE 1'
    lacks 'define __SSP'
}

@test "an unoptimised or a sanitized build is not fortified" {
    run -0 macros CFLAGS=-O0
    lacks 'define _FORTIFY_SOURCE'
    run -0 in_checkout -n BUILD="$PWD" sanitized
    has -fsanitize=address
    lacks -D_FORTIFY_SOURCE
}
