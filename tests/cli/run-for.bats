#!/usr/bin/env bats
# run --for: an install whose device looks like clsetup's PoCL on an NVIDIA GPU.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# With a program that shows its words, one a line, and its variables.
installed() {
    tiny
    where=(--user)
    installs 0
    export TINY_DEVICES=gpu TINY_VENDOR=NVIDIA TINY_VERSION='OpenCL 3.0 PoCL 6.0' TINY_HAS=images
    # shellcheck disable=SC2016  # for that program
    printf '%s\n' '#!/bin/sh' 'printf "<%s>" "$@"; echo; env; exit 7' >"$tmp/show"
    chmod +x "$tmp/show"
    ln -s show "$tmp/darktable-cli"
}

@test "only --for hashcat poses as NVIDIA, and it says so" {
    installed
    exits 7 run --user --for hashcat -- "$tmp/show" -b 'two words'
    has "<-b><two words>" "gets gpu 0 of Tiny" "size of a warp"
    grep -x 'POCL_PLATFORM_VENDOR_OVERRIDE=NVIDIA Corporation' <<<"$output"
    exits 7 run --user --quiet --for hashcat -- "$tmp/show"
    has OVERRIDE
    lacks "size of a warp"
    exits 7 run --user --for ffmpeg -- "$tmp/show"
    lacks OVERRIDE
    exits 7 run --user -- "$tmp/show"
    lacks OVERRIDE "clsetup:"
    TINY_DEVICES=cpu exits 7 run --user --for hashcat -- "$tmp/show"
    lacks OVERRIDE
}

@test "darktable gets its settings as words, after one --core" {
    installed
    exits 7 run --user --for darktable -- "$tmp/show" a.dng
    has "<a.dng><--conf><cldevice_v4_gpu0oftiny=0 250 0 16 16 128 0 0 0 0><--conf>"
    exits 7 run --user --for darktable -- "$tmp/darktable-cli" a.dng a.jpg
    has "<a.jpg><--core><--conf>"
    exits 7 run --user --for darktable-cli -- "$tmp/darktable-cli" a.dng a.jpg --core -d opencl
    has "<a.jpg><--core><-d><opencl><--conf>"
}

@test "the GPU is selected, also where the processor comes first" {
    installed
    TINY_DEVICES='cpu gpu gpu' exits 7 run --user --for lightgbm -- "$tmp/show"
    grep -x 'POCL_DEVICES=cuda cuda' <<<"$output"
    grep -x 'BOOST_COMPUTE_DEFAULT_DEVICE=gpu 1 of Tiny' <<<"$output"
    exits 7 run --user --for opencv -- "$tmp/show"
    has OPENCV_OPENCL_DEVICE=:gpu:0
    lacks POCL_DEVICES
}

@test "nothing runs for an unknown application, a bad setting, or with no device" {
    installed
    exits 2 run --user --for hashkat -- "$tmp/show"
    has "Did you mean 'hashcat'?"
    TINY_FAULT=dies exits 1 run --user --for hashcat -- "$tmp/show"
    has "no device for hashcat" "clsetup doctor"
    root='' put "$HOME/.config/clsetup/knowledge/applications/mine.ini" \
        '[application]\nformat = 1\nname = mine\ntitle = Mine\n[run]\nvariable = FAST\nmessage = So.\n'
    exits 2 run --user --for mine -- "$tmp/show"
    has mine.ini:6 NAME=VALUE
}
