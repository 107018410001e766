# clsetup-recipe(5), against the code that reads the files.
# shellcheck disable=SC2154  # helpers.bash sets $checkout
load helpers

page=$checkout/man/clsetup-recipe.5.scd

compare() {
    sed "$1" "$page" >page.scd
    python3 -B "$BATS_TEST_DIRNAME/schema.py" page.scd
}

@test "the page has each section, key and fact of the schema, and no other" {
    compare ''
}

@test "the comparison notices a missing key, a wrong mark, a missing fact and a key too many" {
    run -1 compare '/^\*work_mb\*/d'
    has 'missing from the page: cuda: [toolkit] work_mb'
    has 'missing from the page: pocl: [requires] work_mb'
    run -1 compare '/^\*forbid\*/s/words/list/'
    has 'missing from the page: packages: [distro] forbid (words)'
    run -1 compare '/^\*llvm.host_cpu\*/d'
    has 'missing from the page: fact: llvm.host_cpu'
    run -1 compare '/^\*priority\*/i *colour* = _TEXT_'
    has 'only in the page: profile: [default LABEL] colour'
}

@test "clsetup plans with the page's examples" {
    mkdir recipes
    awk '/^```/ { fence++; next } fence == 1 { print >"mine.ini" } fence == 3 { print >"recipes/mine.ini" }' "$page"
    export HOME=$PWD XDG_CONFIG_HOME=$PWD/config
    "$checkout/build/clsetup" detect --json | jq '
        .distro = {id: "debian", version: "12", codename: "bookworm"} | .cpu.arch = "x86_64" |
        .wsl += {version: 2, dxg: true, gpus: ["nvidia"]} | .llvm = [] | .disks = [] |
        .driver = {status: "ok", library: "/usr/lib/wsl/lib/libcuda.so.1", cuda_version: "12.9"} |
        .gpus = [{name: "A GPU", compute_capability: "7.5"}]' >facts.json
    run -0 "$checkout/build/clsetup" plan --facts facts.json --profile mine.ini --recipes recipes --verbose
    has 'LLVM 14'
    has -DENABLE_HOST_CPU_DEVICES=ON
    has -DENABLE_CUDA_FP16=OFF
}
