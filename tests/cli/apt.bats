#!/usr/bin/env bats
# The real apt and dpkg, on a root folder and a repository of the test's own.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# deb NAME VERSION FILE [FIELD...]: adds a package of one file to the repository.
deb() {
    local tree=$tmp/trees/$1-$2 archive=$1_$2.deb
    install -d -m 755 "$tree/DEBIAN"
    install -D -m 755 <(echo "# version $2") "$tree$3"
    [[ $3 != /etc/* ]] || echo "$3" >"$tree/DEBIAN/conffiles"
    printf '%s\n' "Package: $1" "Version: $2" 'Architecture: all' 'Maintainer: none' \
        'Description: none' "${@:4}" >"$tree/DEBIAN/control"
    chmod -R go-w "$tree"
    dpkg-deb --root-owner-group --build "$tree" "repository/$archive" >/dev/null
    printf '%s\n' "$(<"$tree/DEBIAN/control")" "Filename: ./$archive" \
        "Size: $(wc -c <"repository/$archive")" "SHA256: $(checksum "repository/$archive")" '' \
        >>repository/Packages
}

# apt_get ARGUMENT...: with fresh lists.
apt_get() {
    PATH=$PATH:/usr/sbin:/sbin "${unprivileged[@]}" sh -c 'apt-get update && apt-get -y "$@"' - "$@" >/dev/null
}

# The tiny recipe needs widget-dev, and that a newer libwidget than the one that is installed.
with_apt() {
    tiny
    recipe '[need widget]' 'program = widget'
    printf '%s\n' '[recipe]' 'format = 1' 'name = packages' '[distro]' 'when = distro.id != none' \
        'manager = apt' 'llvm_prefix = /usr' "$@" '[package widget]' 'name = widget-dev' \
        >recipes/packages.ini
    system=$tmp/system
    "${unprivileged[@]}" mkdir -p "$system"/{etc/apt/{apt.conf,preferences}.d,var/log/apt} \
        "$system"/var/{lib/dpkg,{lib/apt/lists,cache/apt/archives}/partial}
    "${unprivileged[@]}" touch "$system/var/lib/dpkg/status"
    echo "deb [trusted=yes] copy:$tmp/repository ./" >"$system/etc/apt/sources.list"
    cat >apt.conf <<END
Dir "$system";
Dir::State::status "$system/var/lib/dpkg/status";
Acquire::Retries 0;
DPkg::Options { "--root=$system"; "--log=/dev/null"; "--force-not-root"; "--refuse-confold"; };
END
    export APT_CONFIG=$tmp/apt.conf DPKG_ADMINDIR=$system/var/lib/dpkg PATH=$system/bin:$PATH
    mkdir repository
    deb libwidget 1 /etc/widget.conf
    apt_get install libwidget
    deb libwidget 2 /etc/widget.conf
    deb widget-dev 1 /bin/widget 'Depends: libwidget (>= 2)'
    apt_get check
}

@test "a package that was only upgraded is not one that clsetup added" {
    with_apt
    exits 0 plan "${choose[@]}"
    has "apt's simulation adds 1 package"
    installs 0
    [[ $(<"$system/etc/widget.conf") == "# version 2" ]]
    json .packages '["widget-dev"]' "$store/changes.json"
}

@test "a forbidden package may not be upgraded either" {
    with_apt 'forbid = libwidget'
    installs 3
    has "would also install libwidget"
}

@test "an upgrade keeps a configuration file that was edited, and does not ask" {
    with_apt
    echo edited >"$system/etc/widget.conf"
    installs 0
    [[ $(<"$system/etc/widget.conf") == edited && -z $(dpkg --audit) ]]
}

@test "apt's setting to remove unused packages neither stops an install nor removes one" {
    with_apt
    deb unused 1 /bin/unused
    apt_get install --mark-auto unused
    echo 'APT::Get::AutomaticRemove true;' >>apt.conf
    installs 0
    [[ -e $system/bin/unused ]]
}

@test "a source that cannot be reached is a warning" {
    with_apt
    serve mirror
    kill "$server"
    wait "$server" || server=
    echo "deb [trusted=yes] $url ./" >>"$system/etc/apt/sources.list"
    installs 0
    has "going on with the lists that there are"
}

@test "a name that apt lacks is known in any language" {
    with_apt
    sed -i 's/widget-dev/absent/' recipes/packages.ini
    LC_ALL=C.UTF-8 LANGUAGE=de installs 3
    has "has no package"
}

@test "--mirror distro takes the recipe's suite, whatever release apt prefers" {
    grep -qx ID=debian /etc/os-release || skip "only Debian has --mirror distro"
    with_apt
    mkdir -p repository/dists/next/main/source
    printf '%s\n' 'Label: Debian' 'Codename: present' 'Date: Sat, 01 Jan 2000 00:00:00 UTC' SHA256: \
        " $(checksum repository/Packages) $(wc -c <repository/Packages) Packages" >repository/Release
    cp mirror/tiny.tar.gz repository/tiny_1.tar.gz
    printf '%s\n' 'Package: tiny' 'Binary: tiny' 'Version: 1' 'Directory: .' Checksums-Sha256: \
        " $(checksum mirror/tiny.tar.gz) $(wc -c <mirror/tiny.tar.gz) tiny_1.tar.gz" \
        >repository/dists/next/main/source/Sources
    rm mirror/tiny.tar.gz
    recipe '[source]' 'debian_suite = next' 'debian_package = tiny' 'debian_file = tiny_1.tar.gz'
    # Nothing here has Debian's signature.
    printf '%s true;\n' Acquire::AllowInsecureRepositories APT::Get::AllowUnauthenticated >>apt.conf
    apt_get check
    echo 'APT::Default-Release present;' >>apt.conf
    installs 0 --mirror distro
    cmp repository/tiny_1.tar.gz "$HOME/.cache/clsetup/tiny.tar.gz"
}

@test "a file that two packages list, as after a diversion, is repaired by both" {
    with_apt
    installs 0
    local library=$tmp/llvm/lib/libLLVM-tiny.so
    echo "$library" | tee -a "$DPKG_ADMINDIR"/info/{libwidget,widget-dev}.list
    printf '%s\n' "$library" "$library.old" widget-dev >"$DPKG_ADMINDIR/diversions"
    rm "$library"
    exits 1 verify "${where[@]}" --json
    json '.repair | split(" ")[4:] | sort' '["libwidget","widget-dev"]'
}
