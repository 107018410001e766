# make dist and make deb.
# shellcheck disable=SC2154  # helpers.bash sets $checkout
load helpers

unpack() {
    in_checkout dist BUILD="$PWD/out"
    tar -xf out/clsetup-*.tar.gz
    mv clsetup-* 'my source'
}

@test "the tarball's bytes do not depend on git, times, the umask or the folder" {
    unpack
    find 'my source' -type f -exec touch {} + -exec chmod go= {} +
    (umask 077 && TZ=Asia/Tokyo make -s -C 'my source' dist)
    cmp out/*.tar.gz 'my source'/build/*.tar.gz
    run -0 tar -tf out/*.tar.gz
    lacks /build/
    lacks /.git/
}

@test "the tarball builds a hardened program without git or scdoc, and installs it" {
    unpack
    mkdir broken
    ln -s /bin/false broken/git
    ln -s /bin/false broken/scdoc
    PATH=$PWD/broken:$PATH make -s -C 'my source' -j"$(nproc)" CFLAGS=-Og
    is_hardened "$checkout/build/clsetup"
    is_hardened 'my source/build/clsetup'
    make -s -C 'my source' install PREFIX="$PWD/prefix"
    rm -r 'my source'
    run -0 prefix/bin/clsetup --version
    has "$(dpkg-parsechangelog -l "$checkout/debian/changelog" -S Version)"
}

@test "the Debian package is hardened and clean under lintian, and the checkout stays as it was" {
    touch before
    DEB_BUILD_OPTIONS="nocheck parallel=$(nproc)" in_checkout deb BUILD="$PWD/out"
    [[ -z $(find "$checkout" -mindepth 1 \( -name .git -o -name build \) -prune -o -newer before -print) ]]
    lintian --allow-root --pedantic --display-info --fail-on error,warning,info,pedantic \
        out/deb/*.changes
    dpkg -x out/deb/clsetup_*.deb root
    is_hardened root/usr/bin/clsetup
    [[ -s root/usr/share/zsh/vendor-completions/_clsetup ]]
    [[ -s root/usr/lib/systemd/user/clsetup-verify.service ]]
    run -0 dpkg --field out/deb/clsetup_*.deb Depends
    for library in libcurl libarchive libinih libjansson libssl; do has $library; done
    # No script of the package turns the unit on, and no OpenCL or CUDA comes along.
    run -0 dpkg --info out/deb/clsetup_*.deb
    lacks postinst
    lacks libopencl
}
