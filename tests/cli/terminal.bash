# shellcheck shell=bash disable=SC2154,SC2034  # shares variables with helpers.bash and the tests
# A real terminal, by tmux. After `shows`, `has` and `lacks` look at its screen.

# terminal COLUMNS PROGRAM ARGUMENT...: the last line on the screen will give its exit status.
terminal() {
    ln -sf ../clsetup "$tmp/bin/clsetup"
    # shellcheck disable=SC2016  # for that shell
    TERM=xterm tmux -S "$tmp/tmux" -f /dev/null new-session -d -x "$1" -y 100 "${unprivileged[@]}" \
        sh -c 'trap : INT; "$@"; echo "exit status $?"; exec sleep 600' - "${@:2}" 3>&-
}

press() {
    tmux -S "$tmp/tmux" send-keys "$@"
}

# look [-e]: with -e, the colours too. Lines that the terminal had to wrap are joined.
# shellcheck disable=SC2120
look() {
    said=$(tmux -S "$tmp/tmux" capture-pane -p -J "$@" | sed 's/ *$//')
}

line_matches() {
    look
    grep -qE -- "$1" <<<"$said"
}

# shows PATTERN: waits for a line that matches.
shows() {
    wait_until line_matches "$1"
}
