#!/bin/bash
# apt-get, dnf, pacman, zypper and their helpers, by the name that it is called with. Written from
# their manuals. The package widget-dev brings the program "widget" and the package libwidget.
# It also puts $FAKE_LIBRARY back from $FAKE_LIBRARY.away.
# $FAKE_MANAGER chooses a fault: unknown, removes, driver, locked, interrupted, useless, slow.
name=${0##*/}
echo "$name $*" >>"$HOME/manager-calls"
fault=${FAKE_MANAGER:-}
extra=libwidget
[[ $fault == driver ]] && extra=nvidia-driver-535

refuse() {
    echo "$2" >&2
    exit "$1"
}

install_widget() {
    if [[ $fault == locked ]] && mkdir "$HOME/was-locked" 2>/dev/null; then
        refuse "$@"
    fi
    if [[ $fault == slow ]]; then
        echo $PPID >"$HOME/installer"
        until [[ -e $HOME/go-on ]]; do sleep 0.1; done
        sleep 0.5
    fi
    [[ -z ${FAKE_LIBRARY:-} ]] || mv "$FAKE_LIBRARY.away" "$FAKE_LIBRARY"
    [[ $fault == useless ]] || cp /bin/true "$(dirname "$0")/widget"
}

case "$name $*" in
"apt-get update "* | "dnf -y makecache" | "zypper --non-interactive refresh") ;;
"apt-get install --simulate "*)
    [[ $fault == unknown ]] && refuse 100 "E: Unable to locate package widget-dev"
    [[ $fault == removes ]] && echo "Remv precious [1.0]"
    echo "Inst libold [0.9] (1.0 Debian:12/stable [amd64])"
    echo "Inst $extra (1.0 Debian:12/stable [amd64])"
    echo "Inst widget-dev (1.0 Debian:12/stable [amd64])"
    echo "Conf widget-dev (1.0 Debian:12/stable [amd64])"
    ;;
"apt-get install --print-uris "*)
    echo "'http://mirror.invalid/widget-dev.deb' widget-dev.deb 3000000 MD5Sum:0"
    echo "'http://mirror.invalid/libwidget.deb' libwidget.deb 1500000 MD5Sum:0"
    ;;
"apt-get install -y "*)
    [[ $fault == interrupted ]] &&
        refuse 100 "E: dpkg was interrupted, you must manually run 'dpkg --configure -a' to correct the problem."
    install_widget 100 "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 7"
    ;;
"dpkg-query --search "*) echo "libmaths1:amd64: $2" ;;
"apt-mark showauto "*) echo "$2" ;;
"apt-mark manual "* | "apt-mark auto "*) echo "$2 set to $1." ;;

"dnf install --assumeno "*)
    # dnf 4 is Python, which takes its language from LANGUAGE even in the C locale.
    [[ $fault == unknown && ${LANGUAGE:-} == de ]] && refuse 1 "Kein Treffer: widget-dev"
    [[ $fault == unknown ]] && refuse 1 "No match for argument: widget-dev"
    printf '%s\n' "Dependencies resolved." " Package      Arch    Version  Repository  Size" \
        "Installing:" " widget-dev   x86_64  1.0-1    fedora      3.0 M" \
        "Installing dependencies:" " $extra    x86_64  1.0-1    fedora      1.5 M" \
        "Upgrading:" " libold       x86_64  1.0-1    updates     1.0 k"
    [[ $fault == removes ]] && printf '%s\n' "Removing dependent packages:" " precious x86_64 1 @System 1 M"
    printf '%s\n' "" "Transaction Summary" " Installing: 2 packages"
    refuse 1 "Operation aborted."
    ;;
"dnf install -y "*) install_widget 1 "Failed to obtain rpm transaction lock." ;;
"rpm --query "*) echo libmaths1 ;;
"dnf -y mark user "*) refuse 2 "dnf mark: error: invalid choice: 'user'" ;;
"dnf -y mark install "*) ;;

"pacman --sync "*--print*)
    [[ $fault == unknown ]] && refuse 1 "error: target not found: widget-dev"
    printf '%s\n' "$extra:1500000" "widget-dev:3000000"
    ;;
"pacman --sync "*) install_widget 1 "error: failed to init transaction (unable to lock database)" ;;
"pacman --query "*) echo libmaths1 ;;
"pacman --database --asexplicit "*) ;;

"zypper --non-interactive install --dry-run "*)
    [[ $fault == unknown ]] && refuse 104 "No provider of 'widget-dev' found."
    printf '%s\n' "Resolving package dependencies..." "" \
        "The following package is going to be upgraded:" "  libold" "" \
        "The following 2 NEW packages are going to be installed:" "  $extra widget-dev" ""
    [[ $fault == removes ]] && printf '%s\n' "The following package is going to be REMOVED:" "  precious" ""
    echo "2 new packages to install."
    ;;
"zypper --non-interactive install "*)
    install_widget 7 "System management is locked by the application with pid 7 (zypper)."
    ;;
*) refuse 2 "the fake does not know: $name $*" ;;
esac
