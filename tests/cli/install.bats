#!/usr/bin/env bats
# The way from a plan to a registered generation.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# answers TEXT: installs on a terminal, and types TEXT.
answers() {
    local command
    command=$(printf '%q ' "${unprivileged[@]}" "$tmp/clsetup" install "${choose[@]}" "${where[@]}")
    run env SHELL=/bin/bash script -qec "$command" /dev/null <<<"$1"
    said=$output
}

@test "install builds, verifies, publishes and registers" {
    tiny
    installs 0 --json
    json '[.ok, .generation, .device.type]' '[true,1,"cpu"]'
    json '[.checks[] | .name + " " + .status]' '["device pass","maths pass","sgemm pass","runtime pass","suite pass","coexist pass"]'
    json '[.platforms[].name]' '["Tiny"]'
    [[ $(readlink "$vendors/clsetup-pocl.icd") == "$store/current/pocl.icd" ]]
    [[ $(cat "$vendors/clsetup-pocl.icd") == "$store/gen/1/lib/libtiny.so" ]]
    [[ $(cat "$store/current/share/README") == patched ]]
    json '[.format, .verified, .choices.pocl.version]' '[1,true,"0.1"]' "$store/current/receipt.json"
    jq -r '.files[] | "\(.sha256)  \(.path)"' "$store/current/receipt.json" >sums
    grep -q source/tiny.tar.gz sums
    (cd "$store/current" && sha256sum --quiet -c "$tmp/sums")
    json '.entries[0].path' "$vendors/clsetup-pocl.icd" "$store/changes.json"
    [[ ! -e $HOME/sudo-calls ]]
}

@test "a recipe's text and odd paths never meet a shell" {
    tiny
    where=(--prefix "$tmp/st'ore \$(x) é" --vendors "$tmp/ven dors")
    XDG_STATE_HOME="$tmp/my wörk" installs 0
    [[ $(cat "$tmp/st'ore \$(x) é/current/share/greeting") == "\$(touch $tmp/pwned) 'LLVM' 16" ]]
    [[ ! -e $tmp/pwned ]]
    eval "$(clsetup env "${where[@]}")"
    clinfo -l | grep -q Tiny
    rm "$tmp/ven dors/clsetup-pocl.icd"
    exits 1 verify "${where[@]}" --quick --json
    repair
    installs 0 --rebuild
    exits 0 rollback "${where[@]}"
    exits 0 uninstall "${where[@]}" --yes
    [[ ! -e ${where[1]} && ! -e ${where[3]} ]]
}

@test "install asks once, and goes on only after a yes" {
    tiny
    exits 2 install "${choose[@]}" "${where[@]}"
    has "Add --yes"
    answers n
    ((status == 1))
    has "cancelled"
    [[ ! -e $store && -z $(ls -A "$HOME") ]]
    answers y
    ((status == 0))
    has "installed and verified"
}

@test "another build is a new generation, and a failed one leaves the first" {
    tiny
    installs 0
    another_build
    TINY_FAULT=edge installs 1
    has "OpenCL is as it was"
    [[ $(readlink "$store/current") == gen/1 ]]
    installs 0
    has "Configure PoCL (done before)"
    [[ $(cat "$vendors/clsetup-pocl.icd") == "$store/gen/2/lib/libtiny.so" && -d $store/gen/1 ]]
}

@test "a failed step shows the lines that matter, and the log" {
    tiny
    TINY_CONFIGURE_ERROR="no such LLVM" installs 1
    has "no such LLVM"
    TINY_BUILD=error installs 1 --json
    json '.error.details[0]' "tiny.c:1:1: error: this does not compile"
    grep -qx 500 "$(jq -r .error.log <<<"$output")"
    sed -i 's/as released/something else/' recipes/tiny.patch
    installs 1
    has "does not fit this source"
    nothing_registered
}

@test "a failed build's hint names its cause, and blames LLVM only for what is LLVM's" {
    tiny
    local cause line
    while IFS='|' read -r cause line; do
        printf '%b\n' "$line" >"$HOME/compiler-says"
        TINY_BUILD=says installs 1 --json
        json '[.findings[]?.id] | join(" ")' "$cause"
        json '.error.hint | contains("--set llvm")' "$([[ $cause == llvm-* ]] && echo true || echo false)"
        json '.error.hint | startswith("The first error above")' "$([[ $cause ]] && echo false || echo true)"
    done <<'EOF'
include-missing|spirv_parser.hh:36:1: note: ‘int32_t’ is defined in header ‘<cstdint>’; this is probably fixable by adding ‘#include <cstdint>’
include-missing|a.cc:2:1: note: 'uint8_t' is defined in header '<cstdint>'; did you forget to '#include <cstdint>'?
llvm-interface|Flatten.cc:77:44: error: ‘class llvm::StringRef’ has no member named ‘startswith’; did you mean ‘starts_with’?
llvm-interface|ParallelRegion.cc:707:66: error: ‘NoCapture’ is not a member of ‘llvm::Attribute’
llvm-mismatch|/usr/bin/ld: /opt/llvm/lib/libLLVM.so.20.1: undefined reference to `std::ios_base_library_init()@GLIBCXX_3.4.32'
header-missing|a.cc:1:10: fatal error: hwloc.h: No such file or directory\nb.cc:7:6: error: ‘Pass’ is not a member of ‘llvm’
header-missing|pocl_topology.c:31:10: fatal error: hwloc.h: No such file or directory
library-missing|/usr/bin/ld: cannot find -lzstd: No such file or directory
cuda-link-failed|/usr/bin/ld: cannot find -lcuda: No such file or directory
compiler-broken|  is not able to compile a simple test program.
compiler-crashed|a.cc:9:1: internal compiler error: Segmentation fault
cmake-version|  Compatibility with CMake < 3.5 has been removed from CMake.
|tiny.c:1:1: error: expected declaration before ‘}’ token
EOF
}

@test "a compiler that is killed for memory gets fewer jobs" {
    tiny
    TINY_BUILD=memory installs 0 --jobs 8
    has "going on with 4 jobs"
    TINY_BUILD=memory installs 1 --jobs 1 --rebuild
    has "Memory ran out"
    active 1
}

@test "the store is readable by all, whatever the umask" {
    tiny
    umask 077
    generations 2
    exits 0 rollback "${where[@]}"
    [[ -z $(find opt "$vendors" ! -name lock ! -type l ! -perm -444) ]]
}

@test "what was in the way is recorded, or refused" {
    tiny
    mkdir -p "$vendors" "$store"
    echo mine >"$store/current"
    installs 2
    [[ $(cat "$store/current") == mine ]]
    rm "$store/current"
    echo /old/libpocl.so >"$vendors/clsetup-pocl.icd"
    installs 0
    installs 0
    json '[.entries[].was_text]' '["/old/libpocl.so\n"]' "$store/changes.json"
}

@test "it lives beside another ICD, and is taken back if they clash in one order" {
    tiny
    neighbour
    echo /gone/libdead.so >"$vendors/dead.icd"
    TINY_FAULT=clash installs 1
    has "does not work beside $vendors/neighbour.icd: " "it crashed"
    nothing_registered
    installs 0
    has "in both orders"
    has ". Neighbour"
    has ". Tiny (clsetup)"
}

@test "a refused sudo changes nothing" {
    tiny
    touch "$HOME/sudo-refuses"
    where=()
    installs 1
    has "sudo did not give root"
    lacks "==> "
    where=(--prefix "$store" --vendors "$vendors")
    generations 2
    chmod a-w "$store"
    for command in rollback uninstall; do
        exits 1 $command --yes "${where[@]}"
        has "sudo did not give root"
        active 2
    done
}

@test "--user needs no root, and env and run show only this install" {
    tiny
    neighbour
    where=(--user)
    installs 0
    has "clsetup run --user -- PROGRAM"
    [[ ! -e $HOME/sudo-calls && -L $HOME/.local/share/clsetup/vendors/clsetup-pocl.icd ]]
    export OCL_ICD_VENDORS=$vendors OCL_ICD_FILENAMES=$tmp/libneighbour.so
    exits 0 run --user -- clinfo -l
    has Tiny
    lacks Neighbour
    # shellcheck disable=SC2016
    exits 7 run --user -- sh -c 'echo "[$OCL_ICD_FILENAMES]"; exit 7'
    has "[]"
    exits 1 run --user -- no-such-program
    eval "$(clsetup env --user)"
    [[ $(clinfo -l) == *Tiny* && -z ${OCL_ICD_FILENAMES:-} ]]
}

@test "an image with no driver is unverified, not broken, until a run has passed" {
    tiny
    tiny_gpus
    mv driver absent
    installs 0 --no-verify
    exits 0 status "${where[@]}"
    has "unverified, active"
    has "no NVIDIA driver here"
    lacks Repair
    exits 1 verify --if-changed "${where[@]}" --json
    repair=$(jq -r .repair <<<"$output")
    exits 0 detect --json
    json .wsl.container "$([[ $repair == 'docker run --gpus all IMAGE' ]] && echo true || echo false)"
    mv absent driver
    exits 0 verify --if-changed "${where[@]}"
    mv driver absent
    exits 1 status "${where[@]}"
    has "broken, active"
}

@test "--no-verify runs nothing, and says so" {
    tiny
    TINY_FAULT=crash installs 0 --no-verify
    has "but unverified"
    json '[.verified, .checks]' '[false,[]]' "$store/current/receipt.json"
    exits 0 verify "${where[@]}"
}

@test "a conda environment with its own loader is named, with a remedy that works" {
    tiny
    mkdir -p "$HOME"/miniforge3/envs/{blind,plain}/lib
    touch "$HOME/miniforge3/envs/blind/lib/libOpenCL.so.1"
    installs 0
    has "conda environment $HOME/miniforge3/envs/blind"
    lacks envs/plain
    eval "$(grep 'ln -sf' <<<"$output")"
    installs 0
    lacks conda
}
