#!/usr/bin/env bats
# detect, and planning from its facts.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "detect gives the facts as JSON and as text" {
    machine ubuntu-22.04-old-toolkit
    exits 0 detect --sysroot "$root" --json
    json '[.schema, .distro.id, .distro.version, .wsl.version]' '[1,"ubuntu","22.04",2]'
    json '[.driver.library, .driver.cuda_version]' '["/usr/lib/wsl/lib/libcuda.so.1","12.2"]'
    json '[.gpus[] | .name, .compute_capability]' '["NVIDIA GeForce RTX 3060","8.6"]'
    json '[.cuda[] | [.root, .version]] | sort' '[["/usr","11.5"],["/usr/local/cuda-13.0","13.0"]]'
    json '[.llvm[] | .config, .version, .usable]' '["/usr/lib/llvm-14/bin/llvm-config","14.0.0",true]'
    json '[.cpu.cores, .memory_bytes]' '[16,4294967296]'
    exits 0 detect --sysroot "$root"
    has "NVIDIA GeForce RTX 3060, compute capability 8.6"
}

@test "detect and the report have the driver's answers in which WSL may differ" {
    wsl 'cuda 12080; gpu 8 6 RTX 3060; attribute 113 0; attribute 89 0; attribute 122 -1'
    exits 0 detect --sysroot "$root" --json
    json '.gpus[0].memory_bytes' $((8 << 30))
    json '[.gpus[0].attributes[] | select(.number | IN(83, 89, 91, 99, 113, 122)).value]' '[1,0,1,1,0,-1]'
    exits 1 doctor --report "${look[@]}"
    has "RTX 3060, compute capability 8.6, 8.6 GB"
    has "attribute 99, host_register_supported: 1"
    has "attribute 113, read_only_host_register_supported: 0"
    has "attribute 122, can_use_64_bit_stream_mem_ops: no answer"
}

@test "a custom kernel is still WSL2" {
    machine wsl2-broken-drivers
    exits 0 detect --sysroot "$root" --json
    json '[.wsl.version, .wsl.custom_kernel, .wsl.container]' '[2,true,false]'
}

@test "an LLVM without its parts is unusable, and they are named" {
    machine ubuntu-22.04-old-toolkit
    rm "$root"/usr/lib/llvm-14/{lib/libclang-cpp.so,bin/clang}
    exits 0 detect --sysroot "$root" --json
    json '.llvm[0] | [.usable, .missing]' '[false,["clang","libclang-cpp.so"]]'
    machine_plan 0
    has "apt can install it"
}

@test "links, and paths in the environment, stay inside the root" {
    machine ubuntu-22.04-rtx4070
    machine_toolkit /elsewhere 12040
    ln -s /usr/local/cuda-12.8 "$root/usr/local/cuda"
    root='' machine_toolkit "$tmp/outside" 12010
    ln -s "../../../../../../..$tmp/outside" "$root/usr/local/cuda-9"
    CUDA_HOME=/elsewhere exits 0 detect --sysroot "$root" --json
    json '[.cuda[].root]' '["/elsewhere","/usr/local/cuda-12.8"]'
}

@test "Windows and conda folders in PATH are not searched" {
    machine wsl2-no-gpu
    put_program /mnt/c/tools/ninja
    put_program /home/conda/bin/cmake
    put_program /home/own/bin/patch
    mkdir "$root/home/conda/conda-meta"
    PATH=/mnt/c/tools:/home/conda/bin:/home/own/bin:$PATH exits 0 detect --sysroot "$root" --json
    json '[.tools[].path // empty]' '["/home/own/bin/patch"]'
}

@test "a noisy driver, and a name that is not UTF-8, do not spoil the JSON" {
    machine wsl2-no-gpu
    machine_nvidia 'noise; cuda 12080; gpu 8 9 RTX\xff 4070'
    exits 0 detect --sysroot "$root" --json
    json '.gpus[0].name' 'RTX 4070'
}

@test "registered ICDs are listed, dead ones as such" {
    machine ubuntu-24.04-distro-pocl
    machine_file /etc/OpenCL/vendors/nvidia.icd libnvidia-opencl.so.1
    exits 0 detect --sysroot "$root" --json
    json '[.icds[] | .library, .found]' '["libnvidia-opencl.so.1",false,"libpocl.so.2.12.0",true]'
}

@test "plan, install --dry-run and plan --facts agree, and write nothing" {
    machine ubuntu-24.04-distro-pocl
    clsetup detect --sysroot "$root" --json >facts.json
    exits 0 plan --sysroot "$root" --json
    json '[.profile, .choices[].version]' '["wsl-nvidia","6.0","17.0.6","12.9"]'
    json '[.steps[] | select(.root).kind]' '["packages","publish","keep","register"]'
    local planned=$output
    exits 0 install --dry-run --sysroot "$root" --json
    [[ $output == "$planned" ]]
    exits 0 plan --facts facts.json --json
    [[ $output == "$planned" ]]
    [[ -z $(ls -A "$HOME") ]]
}

@test "too little disk is a refusal that says how much" {
    machine ubuntu-22.04-rtx4070
    clsetup detect --sysroot "$root" --json | jq '.disks[].free_bytes = 300000000' >facts.json
    exits 3 plan --facts facts.json --json
    json .error.message "too little disk space: 1.9 GB is needed, and 300.0 MB is free on the disk of $HOME/.local/state/clsetup/work"
}

@test "a bad facts file is refused by name" {
    echo '{"schema": 1,' >cut.json
    exits 2 plan --facts cut.json
    has "cut.json:2: not JSON"
    echo '{"schema": 1, "gpus": 3}' >wrong.json
    exits 2 plan --facts wrong.json
    has '"gpus" must be a list'
    echo '{"schema": 2}' >newer.json
    exits 2 plan --facts newer.json
    exits 2 plan --facts absent.json
}
