#!/usr/bin/env bats
# The checks: each of them can stop an install.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "an SGEMM that is wrong only past its last whole tile is refused" {
    tiny
    TINY_FAULT=edge installs 1 --json
    json '[.ok, (.checks[] | .status)]' '[false,"pass","pass","fail","pass"]'
    has "127x129x131 product: C[0][128] is nan"
    nothing_registered
}

@test "a kernel that does not compile, and a crash, are refused" {
    tiny
    TINY_FAULT=maths installs 1
    has "does not compile (OpenCL error -11): no libdevice"
    has "This recipe lacks the patches"
    TINY_FAULT=crash installs 1
    has "sgemm: it crashed"
    nothing_registered
}

@test "a wrong fill, event, sub-buffer or map is refused, and named" {
    tiny
    local pair
    for pair in 'fill:a fill gives 0 where 10 is right, at index 2044' \
        'early:a kernel does not wait for its user event' \
        "fails:the kernel's event gave OpenCL error -5: the GPU has gone" \
        'part:a kernel on a sub-buffer gives 1 where 0 is right, at index 0' \
        'unmap:a write through a map gives 11 where 0 is right, at index 1024'; do
        TINY_FAULT=${pair%%:*} installs 1 --json
        json '[.checks[] | select(.status == "fail") | .name, .detail]' "[\"runtime\",\"${pair#*:}\"]"
        nothing_registered
    done
    has "This recipe lacks the patches"
}

@test "a device with images must sample one rightly" {
    tiny
    export TINY_HAS=images
    TINY_FAULT=sample installs 1
    has "a sampled image gives 0 where 90 is right"
    nothing_registered
    installs 0
    has "runtime: images, events"
}

@test "a built-in function that is wrong is refused, and named with its input" {
    tiny
    TINY_FAULT=bit installs 1 --json
    json '[.ok, (.checks[] | .status)]' '[false,"pass","fail","pass","pass"]'
    has "built-in functions is wrong: operator*(float, float) of 0.5 (0x1p-1), 0.5 (0x1p-1)"
    has "gives 0.25000003 (0x1.000002p-2) where 0.25 (0x1p-2) is right, exactly"
    nothing_registered
}

@test "the message names three wrong functions, and the details have them all" {
    tiny
    installs 0
    TINY_FAULT=mute exits 1 verify "${where[@]}" --quick --json
    json '.checks[1].detail | [test("^5 of .* are wrong: .*; and more$"), test("v4hld")]' '[true,false]'
    TINY_FAULT=mute exits 1 verify "${where[@]}" --quick
    has 'printf("%5d", 10) prints nothing where [   10] is right'
    has "prints nothing where [1,-2,3,-4] is right"
}

@test "the one function that does not build, or that kills the compiler, is found" {
    tiny
    installs 0
    TINY_FAULT=missing exits 1 verify "${where[@]}" --quick
    has "is wrong: tgamma(float) fails: the kernel does not compile (OpenCL error -11): error: no such"
    TINY_FAULT=fatal exits 1 verify "${where[@]}" --quick
    has "is wrong: tgamma(float) fails: it crashed"
    TINY_FAULT=large exits 1 verify "${where[@]}" --quick
    has "a larger one fails: the kernel does not compile (OpenCL error -11): too large"
}

@test "a CPU device is no success for a GPU profile" {
    tiny
    tiny_gpus
    TINY_DEVICES=cpu installs 1
    has "lists no gpu device"
}

@test "the checks and the suite run on each GPU, against the staged library" {
    tiny
    tiny_gpus
    printf 'gpu 8 6 %s\n' Third Fourth >>driver/fake-gpus
    CUDA_VISIBLE_DEVICES=3,1 installs 0 --json
    json '[.checks[] | select(.name == "sgemm" or .name == "suite").device]' \
        '["gpu 0 of Tiny","gpu 1 of Tiny","gpu 0 of Tiny","gpu 1 of Tiny"]'
    grep -q '^plain on GPU 3 with .*/stage/' "$HOME/tests-run"
    grep -q '^plain on GPU 1 with .*/stage/' "$HOME/tests-run"
}

@test "a test that passes when rerun alone is no failure" {
    tiny
    TINY_FLAKY="it's/odd+" installs 0
    has "it's/odd+ passed when rerun alone"
    has "2 passed, 1 skipped, 0 failed"
}

@test "a test that fails again stops the install, unless it is accepted" {
    tiny
    export TINY_FAILS=plain
    installs 1
    has "2 + 2 gave 5"
    has "--accept-failure plain"
    nothing_registered
    installs 0 --accept-failure plain --accept-failure unrelated
    has "warning: suite: 1 passed, 1 skipped, 1 failed: plain (accepted)"
    json .accepted_failures '["plain"]' "$store/current/receipt.json"
    exits 0 verify "${where[@]}"
}

@test "a test that aborts is a failure like any other" {
    tiny
    export TINY_ABORTS=plain
    installs 1
    has "--accept-failure plain"
    installs 0 --accept-failure plain
}

@test "a neighbour whose entry is a hidden file counts, as it does for the loader" {
    tiny
    neighbour
    mv "$vendors"/{,.}neighbour.icd
    TINY_FAULT=clash installs 1
    has "does not work beside $vendors/.neighbour.icd"
    nothing_registered
}

@test "a known failure is a warning only where its condition holds" {
    tiny
    export TINY_FAILS=plain
    recipe '[known-failure]' 'when = distro.id == elsewhere' 'test = plain'
    installs 1
    recipe '[known-failure]' 'when = distro.id != elsewhere' 'test = plain'
    installs 0 --json
    json '.checks[] | select(.name == "suite").status' warn
}

@test "a suite that finds no test, or only skips, is a failure" {
    tiny
    sed -i 's/^exclude = other/include = nothing/' recipes/tiny.ini
    installs 1
    has "no test ran"
    sed -i 's/^include = nothing/include = skipped/' recipes/tiny.ini
    installs 1
    has "no test ran"
    nothing_registered
}

@test "verify runs the quick checks, the suite, or all of it, on the generation" {
    tiny
    installs 0
    rm "$HOME/tests-run"
    exits 0 verify "${where[@]}" --quick --json
    json '[.ok, .device.name, .changes, [.checks[].name]]' '[true,"cpu 0 of Tiny",[],["device","maths","sgemm","runtime"]]'
    [[ ! -e $HOME/tests-run ]]
    exits 0 verify "${where[@]}"
    has "2 passed"
    grep -qE 'maths: [0-9]{2} built-in functions are right' <<<"$said"
    grep -q "with $store/gen/1/lib" "$HOME/tests-run"
    exits 0 verify "${where[@]}" --all
    has "3 passed"
    grep -qE 'maths: [0-9]{4} built-in functions are right' <<<"$said"
    TINY_FAULT=edge exits 1 verify "${where[@]}" --json
    json .ok false
}

@test "verify builds the tests from the generation when all else is gone" {
    tiny
    installs 0
    rm -r "$HOME/.cache" "$HOME/.local" recipes mirror
    TINY_CONFIGURE_ERROR="no compiler" exits 3 verify "${where[@]}"
    has "the quick checks passed, but PoCL's suite cannot be built"
    exits 0 verify "${where[@]}"
    has "2 passed"
}

@test "verify without an install says so" {
    tiny
    exits 1 verify "${where[@]}"
    has "nothing is installed in $store"
}
