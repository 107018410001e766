#!/usr/bin/env bats
# bench, on the distro's real PoCL, and on a fake ICD for wrong results. No test judges a speed.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

fake() {
    here
    library "$tmp/libneighbour.so"
    entry fake.icd "$tmp/libneighbour.so"
}

benches() {
    exits "$1" bench --vendors "$vendors" "${@:2}"
}

@test "a real device gets each figure, and the machine keeps nothing of the run" {
    here
    entry pocl.icd libpocl.so.2
    benches 0 --json
    json '[.results[].name | select(test("sgemm-(512|1024|2048|4096)") | not)] | join(" ")' \
        "peak sgemm-256 memory upload download map launch build"
    json '[.ok, all(.results[]; .value > 0 and .problem == null and .was == null)]' '[true,true]'
    json '.results[1].peak == .results[0].value' true
    [[ -z $(ls -A "$HOME")$(ls -A "$TMPDIR") ]]
}

@test "every shape of the SGEMM is right on a real device" {
    here
    entry pocl.icd libpocl.so.2
    OCL_ICD_VENDORS=$vendors "$build/shapes" 0 0 >said
    grep -x "7 shapes are right" said
}

@test "a wrong result costs its own figures, and no others" {
    fake
    for pair in peak:peak sgemm:sgemm copy:memory count:launch; do
        NEIGHBOUR_FAULT=${pair%:*} benches 1 --json
        json '[.results[] | select(.problem) | [.name, .value]]' "[[\"${pair#*:}\",null]]"
        json '[.ok, (.results | length > 4)]' '[false,true]'
        has "${pair#*:}: wrong result"
    done
    NEIGHBOUR_FAULT=crash benches 1 --save run.json
    has "  launch      FAILED"
    has "launch: it crashed"
    [[ ! -e run.json ]]
}

@test "making a context does not count as building" {
    fake
    NEIGHBOUR_FAULT=sleepy benches 0 --json
    json '.results[] | select(.name == "build").value < 3000' true
}

@test "a run is saved, and compared with, where less time and more rate are both better" {
    fake
    benches 0 --save run.json
    has "#################### 100%"
    lacks ", was"
    jq '.results[].value = 1e9 | del(.results[0])' run.json >other.json
    # As Notepad saves it.
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' other.json
    benches 0 --compare other.json --save other.json
    grep -E '^  sgemm-256 .* 0\.00x, was 1000000000$' <<<"$output"
    grep -E '^  launch .* [0-9]{4,}\.[0-9]+x, was 1000000000$' <<<"$output"
    grep -E '^  peak .*100%$' <<<"$output"
    json '[.results[0].was, .results[1].was == 1e9, .results[1].value < 1e9]' '[null,true,true]' other.json
    cp "$tests/stored/1/bench.json" .
    benches 0 --compare bench.json --json
    json '[.results[] | select(.was > 0 | not).name]' '["map"]'
}

@test "a file that is not a saved run is neither read nor replaced" {
    fake
    echo precious >notes.txt
    clsetup detect --json >facts.json
    echo '{"format": 2, "results": {}}' >newer.json
    for file in notes.txt facts.json newer.json /dev/null .; do
        benches 2 --save $file
        has "exists already, and is not a saved run"
    done
    [[ $(<notes.txt) == precious ]]
    benches 2 --save missing/run.json
    benches 2 --compare facts.json
    has "facts.json is not a saved run"
    benches 2 --compare newer.json
    has "from a newer clsetup"
    benches 2 --compare missing.json
    lacks Measure
}

@test "the first GPU is measured unless another device is named, and NVIDIA's memory has a peak" {
    fake
    mkdir driver
    cp "$build/fakes/libcuda.so.1" driver
    printf '%s\n' 'cuda 12020' 'gpu 8 9 gpu 1 of Neighbour' >driver/fake-gpus
    export NEIGHBOUR_DEVICES="cpu gpu" NEIGHBOUR_VENDOR=NVIDIA LD_LIBRARY_PATH=$tmp/driver
    benches 0 --json
    json '[.device, (.results[] | select(.name == "memory").peak == 256)]' '["gpu 1 of Neighbour",true]'
    benches 0 --json --device cpu
    json '[.device, (.results[] | select(.name == "memory").peak)]' '["cpu 0 of Neighbour",null]'
    benches 2 --device 3:0
    has "0:1  gpu 1 of Neighbour"
    rm "$vendors/fake.icd"
    benches 1
    has "no OpenCL device to measure"
    has "clsetup doctor"
}
