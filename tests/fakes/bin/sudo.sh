#!/bin/sh
# Gives no root, which a test's scratch folders do not need, but notes that it was asked.
echo "$*" >>"$HOME/sudo-calls"
[ -e "$HOME/sudo-refuses" ] && echo "sudo: 3 incorrect password attempts" >&2 && exit 1
shift
exec "$@"
