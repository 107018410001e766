# shellcheck shell=bash disable=SC2154  # $scratch is namespace.bash's
# Lays WSL's files and kernel name over a native NVIDIA driver, in the namespace.

without_driver() {
    local dir
    while read -r dir; do [[ -e $dir/libcuda.so.1 ]] || echo "$dir"; done
}

imitate_wsl() {
    local driver dir
    driver=$(clsetup detect --json | jq -r .driver.library)
    dir=$(dirname "$driver")
    shadow /usr/lib
    shadow /dev
    mkdir -p /usr/lib/wsl/lib
    touch /dev/dxg
    for name in libcuda.so libcuda.so.1 libcuda.so.1.1; do cp "$driver" /usr/lib/wsl/lib/$name; done
    # What the driver loads in its turn. WSL has no libnvidia-opencl.
    cp -L "$dir"/libnvidia-{ptxjitcompiler,nvvm,gpucomp}*.so* "$dir/libnvidia-ml.so.1" /usr/lib/wsl/lib
    # Take every other copy of the driver off the linker's lists.
    LD_LIBRARY_PATH=$(tr : '\n' <<<"${LD_LIBRARY_PATH:-}" | without_driver | paste -sd:)
    cat /etc/ld.so.conf.d/*.conf | without_driver >"$scratch/folders"
    rm /etc/ld.so.conf.d/*.conf
    echo /usr/lib/wsl/lib >/etc/ld.so.conf.d/ld.wsl.conf
    cp "$scratch/folders" /etc/ld.so.conf.d/others.conf
    ldconfig -X 2>/dev/null
    unset OCL_ICD_FILENAMES
    echo 5.15.167.4-microsoft-standard-WSL2 >"$scratch/osrelease"
    mount --bind "$scratch/osrelease" /proc/sys/kernel/osrelease
}
