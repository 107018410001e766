#!/usr/bin/env bash
# As root: two ordinary users, the real sudo and a real terminal, with the tiny recipe.
# shellcheck disable=SC2034  # for the helpers of tests/cli
set -euo pipefail
# shellcheck source=tests/e2e/namespace.bash
. "$(dirname "$0")/namespace.bash"
enter_namespace "$@"
rm -rf /etc/OpenCL
shadow /run /run/sudo
shadow /usr/local /usr/local/bin
hide /var/lib/sudo
hide /var/log

tests=$checkout/tests build=$checkout/build tmp=$scratch
# shellcheck source=tests/cli/machine.bash
. "$tests/cli/machine.bash"
# shellcheck source=tests/cli/tiny.bash
. "$tests/cli/tiny.bash"
# shellcheck source=tests/cli/terminal.bash
. "$tests/cli/terminal.bash"
trap 'tmux -S "$tmp/tmux" kill-server 2>/dev/null || true' EXIT

cd "$tmp"
umask 022
tiny
unset LD_LIBRARY_PATH
echo "$tmp/llvm/lib" >/etc/ld.so.conf.d/tiny.conf
ldconfig 2>/dev/null
install "$build/clsetup" "$tmp"
install -D "$build/clsetup" /usr/local/bin/clsetup
for name in first second; do
    useradd --no-log-init --no-create-home --home-dir "$tmp/$name" "clsetup-$name"
    install -d -m 750 -o "clsetup-$name" "$name"
done
home=$tmp/first

as() {
    setpriv --reuid="clsetup-$1" --regid="clsetup-$1" --init-groups \
        env -i "HOME=$tmp/$1" PATH=/usr/local/bin:/usr/bin:/bin TERM=xterm "${@:2}"
}

sudoers() {
    printf '%s\n' "Defaults $1" 'Defaults env_keep += TINY_BUILD' \
        'clsetup-first,clsetup-second ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/clsetup-test
}

wait_until() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.1
    done
    look || true
    fail "still not true: $*"$'\n'"$said"
}

build_is() {
    grep -qs "^State:.$1" "/proc/$(cat "$home/stuck")/status"
}

none_left() {
    ! grep -qs '^State:.[^Z]' "$@"
}

# paused [sudo]: an install in a shell of its own, stopped by Ctrl-Z in its build.
paused() {
    rm -f "$home/stuck"
    tmux -S "$tmp/tmux" -f /dev/null new-session -d -x 100 -y 100 \
        setpriv --reuid=clsetup-first --regid=clsetup-first --init-groups \
        env -i "HOME=$home" PATH=/usr/local/bin:/usr/bin:/bin TERM=xterm TINY_BUILD=slow bash --norc
    press "$* $tmp/clsetup install --yes ${choose[*]}" Enter
    wait_until test -s "$home/stuck"
    mapfile -t processes < <(grep -lsaP "^$tmp/clsetup\\x00" /proc/[0-9]*/cmdline | sed s/cmdline/status/)
    ((${#processes[@]} >= 2)) || fail "there is no helper"
    press C-z
    shows Stopped
    wait_until build_is T
}

close_terminal() {
    tmux -S "$tmp/tmux" kill-server
    wait_until none_left "${processes[@]}" "/proc/$(cat "$home/stuck")/status"
}

for setting in use_pty '!use_pty'; do
    for lead in '' sudo; do
        step "Ctrl-Z in '$lead clsetup install', with $setting"
        sudoers "$setting"
        paused $lead
        close_terminal
        paused $lead
        press fg Enter
        wait_until build_is S
        press C-c
        shows '^error: interrupted'
        shows '^hint: Run the same'
        shows '^FAIL  Build PoCL'
        shows '^\[1\]\+ +Stopped'
        close_terminal
    done
done

step "a second run names the paused one"
paused
refused 'working in /opt/clsetup: process [0-9]+' as second clsetup install --yes "${choose[@]}"
close_terminal

step "a sudo that logs all input and output stays between, and works"
[[ $(sudo --version) == sudo-rs* ]] || sudoers use_pty,log_input,log_output # it has no such log
expect 'as generation 1' as first clsetup install --yes "${choose[@]}"
sudoers use_pty

step "uninstall after rm -rf /opt/clsetup"
rm -r /opt/clsetup
expect 'is removed' as first clsetup uninstall --yes
[[ ! -L /etc/OpenCL/vendors/clsetup-pocl.icd && ! -e /opt/clsetup ]] || fail "something is left"

step "a prefix in a closed home: the warning, another user's doctor --fix, and a forgotten --prefix"
expect 'other users cannot read' as first sudo clsetup install --yes "${choose[@]}" --prefix=~/ocl
refused 'closed to this user' as second clsetup doctor --fix --yes
expect 'Platform #0: Tiny' as first clinfo -l
expect "The install in $home/ocl is removed" as first clsetup uninstall --yes

step "sudo ./bootstrap install --user"
mkdir "$home/clsetup"
tar -C "$checkout" --format=posix --exclude='./build/*' --exclude='./.*' -c . | tar -C "$home/clsetup" -x
cp -a "$build/src" "$home/clsetup/build"
chown -R clsetup-first: "$home"
expect "generation 1 in $home/.local/share" as first sudo "$home/clsetup/bootstrap" install --user --yes "${choose[@]}"
[[ -x $home/.local/bin/clsetup && -z $(find "$home" ! -user clsetup-first) ]] ||
    fail "the program is not the user's own"
