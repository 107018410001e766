# shellcheck shell=bash disable=SC2154  # helpers.bash sets $tmp, $tests and $build
# Lays out a machine under $root. tests/machines/README.md describes the lines.

put() {
    local folder=$root${1%/*}/
    [[ -d $folder ]] || mkdir -p "$folder"
    printf '%b' "${2:-}" >"$root$1"
}

put_program() {
    put "$1" "#!/bin/sh\n${2:-}\n"
    chmod +x "$root$1"
}

machine_os() {
    put /usr/lib/os-release "$(printf '%s\n' "$@" | sed -E 's/=(.*)/="\1"/; s/~/ /g')\n"
    mkdir -p "$root/etc"
    ln -sf /usr/lib/os-release "$root/etc/os-release"
    put /etc/ld.so.conf 'include /etc/ld.so.conf.d/*.conf\n'
    machine_hardware 8 16
    machine_kernel 6.8.0-51-generic
}

machine_hardware() {
    local flags='sse2 cx16 lahf_lm popcnt sse4_1 sse4_2 ssse3 avx avx2 bmi1 bmi2 f16c fma abm movbe xsave'
    put /proc/cpuinfo "$(seq -f "processor\t: %g\nmodel name\t: Test CPU\nflags\t\t: $flags\n" "$1")"
    put /proc/meminfo "MemTotal:       $(($2 * 1024 * 1024)) kB\n"
}

machine_kernel() {
    put /proc/sys/kernel/osrelease "$1\n"
}

# shellcheck disable=SC2120  # the kernel is optional
machine_wsl2() {
    machine_kernel "${1:-5.15.167.4-microsoft-standard-WSL2}"
    mkdir -p "$root"/{run/WSL,usr/lib/wsl/lib}
    put /etc/ld.so.conf.d/ld.wsl.conf '/usr/lib/wsl/lib\n'
}

machine_file() {
    put "$1" "${*:2}\n"
}

machine_driver() {
    put "$1/fake-gpus" "$(tr ';' '\n' <<<"${*:2}" | sed 's/^ *//')\n"
    cp "$build/fakes/libcuda.so.1" "$root$1"
    [[ $* != *version* ]] || cp "$build/fakes/libcuda.so.1" "$root$1/libnvidia-ml.so.1"
}

machine_nvidia() {
    put /dev/dxg
    machine_driver /usr/lib/wsl/lib "$@"
}

machine_toolkit() {
    put "$1/include/cuda.h" "#define CUDA_VERSION $2\n"
    put "$1/include/cuda_runtime.h"
    put_program "$1/bin/nvcc"
    if [[ $1 == /usr ]]; then
        put /usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc
    else
        put "$1/nvvm/libdevice/libdevice.10.bc"
        put "$1/lib64/stubs/libcuda.so"
    fi
}

machine_llvm() {
    local tool
    put_program "$2/bin/llvm-config" "case \$1 in --version) echo $1 ;; --bindir) echo $2/bin ;;
        --libdir) echo $2/lib ;; --includedir) echo $2/include ;; *) echo X86 ${3:-NVPTX} ;; esac"
    for tool in clang clang++ opt lli llvm-as llvm-link; do put_program "$2/bin/$tool"; done
    put_program "$2/bin/llc" "echo '  Host CPU: ${4:-znver3}'"
    mkdir -p "$root$2"/include/{llvm,clang}
    put "$2/lib/libLLVM.so"
    put "$2/lib/libclang-cpp.so"
}

machine_tools() {
    local tool
    for tool in cc c++ ld ninja pkg-config python3 patch clinfo; do put_program "/usr/bin/$tool"; done
    for tool in cmake ctest; do put_program "/usr/bin/$tool" "echo $tool version ${1:-3.28.3}"; done
    put /usr/include/hwloc.h
    put /usr/include/CL/cl.h
    put /usr/lib/libOpenCL.so
}

machine_plan() {
    exits "$1" plan --sysroot "$root" "${@:2}"
    said=$(tr -s ' ' <<<"$said")
}

machine_has() {
    has "$*"
}

machine_lacks() {
    lacks "$*"
}

# machine NAME: follows tests/machines/NAME.txt, with its checks.
machine() {
    local words
    root=$tmp/root
    while read -ra words; do
        [[ ${words[0]:-#} == \#* ]] || "machine_${words[0]}" "${words[@]:1}"
    done <"$tests/machines/$1.txt"
}
