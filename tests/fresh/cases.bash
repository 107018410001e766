# shellcheck shell=bash disable=SC2154  # tests/fresh/run sets $checkout and $scratch, new_root $root

# shellcheck disable=SC2034  # for tests/fresh/run
declare -A cases=(
    [clone-12]='from_clone bookworm'
    [clone-13]='from_clone trixie'
    [deb-12]='from_deb bookworm'
    [deb-13]='from_deb trixie'
    [cuda-13]='cuda_driver trixie 18'
    [sudo-13]='job_control trixie'
    [sudo-rs]='job_control testing rust_tools'
    [import]='export_and_import trixie bookworm'
    [image]='dockerfile trixie'
    [oldest]='oldest_libraries bullseye gcc-9'
    [ubuntu-22.04]=ubuntu_22_04
    [ubuntu-24.04]=ubuntu_24_04
    [ubuntu-26.04]=ubuntu_26_04
    [kali]=kali
    [testing]=debian_testing
)
cpu='--profile cpu --mirror distro --yes'
toolkit=${CUDA_HOME:-/usr/local/cuda}
fake=LD_LIBRARY_PATH=/srv/driver

# readme PATTERN: the README's first command that matches, without its comment.
readme() {
    sed -nE "/^    .*$1/{s/ +#.*//;p;q}" "$checkout/README.md" | grep . ||
        fail "the README has no command like '$1'"
}

# Leaves the user a clone in ~/clsetup.
clone() {
    step "git clone"
    apt_install git
    git -c safe.directory="$checkout" -C "$checkout" archive --prefix=clsetup/ HEAD |
        tar -C "$root/srv" -x
    chown -R --reference="$root/home/user" "$root/srv/clsetup"
    as_user 'cd /srv/clsetup && git init -q && git add -Af . &&
        git -c user.name=user -c user.email=user@localhost commit -qm snapshot' 2>/dev/null
    as_user 'git clone file:///srv/clsetup'
}

# bootstrap OPTIONS: the README's first command, on a machine whose apt has no lists yet.
bootstrap() {
    local command
    command=$(readme '[.]\/bootstrap install')
    rm -rf "$root"/var/lib/apt/lists/*
    step "$command $1"
    as_user "cd clsetup && $command $1"
}

cpu_works() {
    step "the device is there for every program"
    expect 'Device #0: cpu' as_user 'clinfo -l'
    expect '^ok: OpenCL works on cpu' as_user 'clsetup doctor'
    expect 'passed, [0-9]+ skipped, 0 failed' cat "$root/opt/clsetup/current/receipt.json"
    [[ -z $(as_root find /home/user ! -user user) ]] || fail "root has left files in the user's home"
}

from_clone() {
    new_root "$1"
    clone
    bootstrap "$cpu"
    cpu_works
    [[ -z $(as_user 'git -C clsetup status --porcelain') ]] || fail "the clone has changed"
}

# job_control SUITE [COMMAND]: each sudo treats the terminal in its own way.
job_control() {
    new_root "$1"
    clone
    bootstrap '--help --yes' >/dev/null
    apt_install cmake ninja-build tmux clinfo ocl-icd-opencl-dev mount passwd
    "${@:2}"
    as_user 'make -s -C clsetup fakes'
    as_root /home/user/clsetup/tests/e2e/sudo.sh
}

# Builds with only what debian/control asks for.
make_deb() {
    clone
    step "make deb"
    as_user 'cd clsetup && sudo apt-get build-dep -y -qq --no-install-recommends ./' >/dev/null
    expect 'PASSED' as_user 'make -C clsetup deb'
}

from_deb() {
    new_root "$1"
    make_deb
    apt_install lintian
    as_user 'lintian --fail-on error,warning clsetup/build/deb/*.changes'
    cp "$root"/home/user/clsetup/build/deb/clsetup_*.deb "$scratch"

    new_root "$1"
    step "the package, on another machine"
    cp "$scratch"/*.deb "$root/tmp"
    as_user 'sudo apt-get update -qq && sudo apt-get install -y -qq /tmp/clsetup_*.deb' >/dev/null
    as_user "clsetup install $cpu"
    cpu_works

    step "removing both"
    expect 'is removed' as_user 'clsetup uninstall --yes'
    as_user 'sudo apt-get purge -y -qq clsetup' >/dev/null
    expect 'Number of platforms +0' as_user clinfo
    ! as_root find /etc /opt /usr -name '*clsetup*' | grep . || fail "something is left"
}

# NVIDIA's own downloads are not tried, so the root gets this machine's toolkit. It has no driver.
lend_toolkit() {
    [[ -x $toolkit/bin/ptxas ]] || fail "this needs a CUDA toolkit in CUDA_HOME"
    mkdir "$root/usr/local/cuda" "$root/srv/driver"
    mount --bind -o ro "$toolkit" "$root/usr/local/cuda"
    printf 'cuda 99000\ngpu 8 9 Fake GPU\n' >"$root/srv/driver/fake-gpus"
}

# cuda_driver SUITE LLVM: without a GPU this shows that it builds and compiles, not that it computes.
cuda_driver() {
    new_root "$1"
    lend_toolkit
    clone
    bootstrap '--help --yes' >/dev/null
    step "make install, fetch, and the two commands that it names; the second with no network"
    as_user 'cd clsetup && make -s && sudo make -s install'
    as_user "clsetup fetch --profile linux-nvidia --set llvm=$2 --mirror distro" | tee "$scratch/said"
    as_user "$(grep '^  sudo ' "$scratch/said")" >"$scratch/apt.log" 2>&1
    as_root unshare --net su - user -c \
        "$(grep '^  clsetup install --offline' "$scratch/said") --no-verify --yes"
    expect "libLLVM.*$2" as_user 'ldd /opt/clsetup/current/lib/libpocl-clsetup.so'

    step "over a fake driver it compiles kernels, and NVIDIA's assembler takes them"
    as_user 'make -s -C clsetup fakes'
    cp "$root/home/user/clsetup/build/fakes/libcuda.so.1" "$root/srv/driver"
    expect 'Device #0: Fake GPU' as_user "$fake clinfo -l"
    expect 'compiles on Fake GPU' as_user "$fake clsetup compile clsetup/tests/e2e/functions.cl"
    refused 'sgemm.*wrong result' as_user "$fake clsetup verify --quick"
    as_user "cc -o hello clsetup/tests/e2e/hello.c -lOpenCL"
    refused '^WRONG 0 gpu Fake GPU' as_user "$fake POCL_CACHE_DIR=/tmp/kernels ./hello"
    expect '[.]entry sine' grep -rh --include='*.ptx' '[.]entry' "$root/tmp/kernels"
    find "$root/tmp/kernels" -name '*.ptx' -print0 |
        xargs -0 -n1 "$toolkit/bin/ptxas" -arch=sm_75 -w -o /dev/null
}

# instructions NAME: what follows each of them in docs/Dockerfile, a line each.
instructions() {
    sed -z 's/\\\n//g' "$checkout/docs/Dockerfile" | sed -n "s/^$1 //p" | grep .
}

# image_stage SUITE NUMBER: a root for that FROM, with no sudo.
image_stage() {
    new_root "$1"
    [[ $(instructions FROM | sed -n "$2s/ .*//;$2p") == "debian:$(cut -d. -f1 "$root/etc/debian_version")" ]] ||
        fail "the Dockerfile starts from another release"
    as_root env SUDO_FORCE_REMOVE=yes dpkg --purge sudo >/dev/null
}

# Without the downloads that all cases share.
image_size() {
    du -sx -BMB --exclude="$root/var/cache/apt/archives" "$root" | cut -f1
}

# Does what Docker would with each instruction, as root.
dockerfile() {
    local start builder words
    image_stage "$1" 1
    builder=$root
    lend_toolkit
    git -c safe.directory="$checkout" -C "$checkout" archive \
        --prefix="$(instructions 'COPY [.]' | cut -c2-)/" HEAD | tar -C "$root" -x
    step "the first stage builds and exports, with no driver"
    as_root env OPTIONS='--mirror distro' sh -c "$(instructions RUN | sed -n 1p)"

    step "the second stage imports"
    image_stage "$1" 2
    echo "the base has $(image_size)"
    while read -ra words; do
        cp "$builder${words[0]}" "$root${words[1]}"
    done < <(instructions 'COPY --from=build')
    as_root sh -c "$(instructions RUN | sed -n 2p)"
    echo "the image has $(image_size)"
    no_build_tools
    expect 'imported from' as_root clsetup status

    step "the container does not start its program without a GPU, or on one that computes wrong"
    mapfile -t start < <({ instructions ENTRYPOINT && instructions CMD; } | jq -r '.[]')
    refused 'libcuda.so.1' as_root "${start[@]}"
    install -D -t "$root/srv/driver" "$checkout/build/fakes/libcuda.so.1" "$builder/srv/driver/fake-gpus"
    refused 'sgemm.*wrong result' as_root env "$fake" "${start[@]}"
    expect 'Device #0: Fake GPU' as_root env "$fake" clinfo -l
    cp "$checkout/tests/e2e/functions.cl" "$root/srv"
    expect 'compiles on Fake GPU' as_root env "$fake" clsetup compile /srv/functions.cl
}

# shellcheck disable=SC2016  # dpkg's own notation
no_build_tools() {
    ! as_root dpkg-query -W -f '${Package}\n' | grep -E -- '-dev$|^(gcc|clang|llvm)(-[0-9]+)?$|^cmake$' ||
        fail "the import has brought tools of a build"
}

# export_and_import SUITE OLDER: the CPU device, to a machine that has only clsetup and its libraries.
export_and_import() {
    local builder
    new_root "$1"
    builder=$root
    clone
    bootstrap "$cpu"
    as_user 'clsetup export opencl.tar.gz'

    new_root "$1"
    step "on another machine"
    apt_install libcurl4t64 libarchive13t64 libinih1 libjansson4
    cp "$builder/usr/local/bin/clsetup" "$root/usr/local/bin"
    cp "$builder/home/user/opencl.tar.gz" "$root/srv"
    as_user 'clsetup install --from /srv/opencl.tar.gz --yes'
    no_build_tools
    expect 'Device #0: cpu' as_user 'clinfo -l'
    expect ' verified, active' as_user 'clsetup status'
    expect 'still good' as_user 'clsetup verify'
    cp "$checkout/build/pocl-tests" "$root/srv"
    expect '^37 of 37 are right' as_user /srv/pocl-tests

    step "on an older release, it is refused"
    new_root "$2"
    clone
    bootstrap '--help --yes' >/dev/null
    cp "$builder/home/user/opencl.tar.gz" "$root/srv"
    expect 'does not fit this machine' as_user \
        'clsetup/build/clsetup install --from /srv/opencl.tar.gz --yes || test $? = 3'
    [[ ! -e $root/opt/clsetup ]] || fail "the refusal has changed something"
}

# oldest_libraries SUITE COMPILER
oldest_libraries() {
    new_root "$1"
    make_deb
    step "no warning from $2, and the unit tests pass"
    apt_install "$2"
    expect 'PASSED' as_user "cd clsetup && make -s -j$(nproc) CC=$2 CFLAGS='-O2 -Werror' all &&
        make -s -j$(nproc) CC=$2 unit && build/unit"
    expect 'PoCL 6.0' as_user 'clsetup/build/clsetup plan --profile cpu --set pocl=6.0'

    step "with OpenCL's headers held to 2.2, which is as far as Ubuntu 20.04's go"
    sed -i -E 's/(CL_TARGET_OPENCL_VERSION >=) 300/\1 999/' "$root/usr/include/CL/cl_version.h"
    expect '>= 999' cat "$root/usr/include/CL/cl_version.h"
    as_user "make -s -C clsetup -j$(nproc) BUILD=build/opencl-2.2 CC=$2 CFLAGS=-Werror"
}
