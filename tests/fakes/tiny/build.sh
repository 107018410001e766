#!/bin/sh
# $TINY_BUILD chooses how the build goes wrong.
case ${TINY_BUILD:-} in
error)
    seq 500
    echo "tiny.c:1:1: error: this does not compile"
    seq 500
    exit 1
    ;;
says)
    cat "$HOME/compiler-says"
    exit 1
    ;;
memory)
    [ -e killed-once ] && exit 0
    touch killed-once
    echo "c++: fatal error: Killed signal terminated program cc1plus"
    exit 1
    ;;
slow)
    echo $$ >"$HOME/stuck"
    exec sleep 600
    ;;
esac
