# shellcheck shell=bash disable=SC2154  # $scratch and $checkout are namespace.bash's
# Imitates WSL in the namespace: its files and its kernel's name, and tests/fakes/wsl.c in front of
# the driver. Needs `make fakes`.

wsl_store=/usr/lib/wsl/drivers/nv_dispi.inf_amd64_1

# lay_wsl ROOT DRIVER: that libcuda.so.1 becomes the one from Windows, on the machine in ROOT.
lay_wsl() {
    local name
    install -D "$2" "$1$wsl_store/libcuda.so.1.1"
    for name in libcuda.so libcuda.so.1 libcuda.so.1.1; do
        install -D "$checkout/build/fakes/wsl/libcuda.so.1" "$1/usr/lib/wsl/lib/$name"
    done
    touch "$1/dev/dxg"
    echo /usr/lib/wsl/lib >"$1/etc/ld.so.conf.d/ld.wsl.conf"
    ldconfig -X -r "$1/" 2>/dev/null
    echo 5.15.167.4-microsoft-standard-WSL2 >"$scratch/osrelease"
    mount --bind "$scratch/osrelease" "$1/proc/sys/kernel/osrelease"
}

# lay_fake_wsl ROOT: with the fake driver.
lay_fake_wsl() {
    lay_wsl "$1" "$checkout/build/fakes/libcuda.so.1"
    printf 'cuda 99000\ngpu 8 9 Fake GPU\nattribute 89 0\n' >"$1$wsl_store/fake-gpus"
}

without_driver() {
    local dir
    while read -r dir; do [[ -e $dir/libcuda.so.1 ]] || echo "$dir"; done
}

# Makes room for WSL's files on this machine, and takes every driver off the linker's lists.
prepare_for_wsl() {
    shadow /usr/lib /usr/lib/wsl
    shadow /dev /dev/dxg
    LD_LIBRARY_PATH=$(tr : '\n' <<<"${LD_LIBRARY_PATH:-}" | without_driver | paste -sd:)
    cat /etc/ld.so.conf.d/*.conf | without_driver >"$scratch/folders"
    rm /etc/ld.so.conf.d/*.conf
    cp "$scratch/folders" /etc/ld.so.conf.d/others.conf
    unset OCL_ICD_FILENAMES
}

# With this machine's own NVIDIA driver.
imitate_wsl() {
    local driver
    driver=$(clsetup detect --json | jq -r .driver.library)
    prepare_for_wsl
    # What the driver loads in its turn. WSL has no libnvidia-opencl.
    mkdir -p /usr/lib/wsl/lib
    cp -L "${driver%/*}"/libnvidia-{{ptxjitcompiler,nvvm,gpucomp}*.so*,ml.so.1} /usr/lib/wsl/lib
    lay_wsl '' "$driver"
}

# As WSL does at each start.
restart_wsl() {
    mv /usr/lib/wsl/lib{,.old}
    cp -a /usr/lib/wsl/lib{.old,}
    rm -r /usr/lib/wsl/lib.old /dev/dxg
    touch /usr/lib/wsl/lib /dev/dxg
    ldconfig -X 2>/dev/null
}

# each_wsl COMMAND...: runs it with each answer that a real WSL might give.
each_wsl() {
    local answer
    for answer in 0 1; do WSL_ATTRIBUTE_113=$answer WSL_STREAM_WAIT=$answer "$@"; done
}
