#!/usr/bin/env bats
# What verify says after the machine has changed, and whether its repair works.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

update_driver() {
    sed -i 's/12080/13000/; s/572.16/580.88/' driver/fake-gpus
    echo newer >>driver/libcuda.so.1
}

@test "a new driver is named once, and the install is still good" {
    tiny
    tiny_gpus
    installs 0
    update_driver
    verifies 0
    has "driver 572.16 → 580.88"
    has "driver.cuda_version 12.8 → 13.0"
    has "3 passed"
    [[ ${lines[-1]} == "Generation 1 in $store works: still good." ]]
    sed -i 's/First/Third/; s/13000/13010/' driver/fake-gpus
    verifies 0 --quick --json
    json '[.verdict, .changes[0]]' '["good",{"fact":"driver.cuda_version","was":"13.0","now":"13.1"}]'
    json '.changes[1:]' '[{"fact":"gpus","was":"First, Second","now":"Third, Second"}]'
}

@test "another kernel, a newer LLVM library and a new ICD are named" {
    tiny
    installs 0
    sed -i "s/\"$(uname -r)\"/\"4.19.128\"/" "$HOME/.local/state/clsetup/verified.json"
    echo newer >>llvm/lib/libLLVM-tiny.so
    neighbour
    verifies 0 --quick --json
    json '[.changes[].fact]' "[\"wsl.kernel\",\"library libLLVM-tiny.so\",\"icd $vendors/neighbour.icd\"]"
    json '.changes[0] | [.was, .now]' "[\"4.19.128\",\"$(uname -r)\"]"
    json '.checks[-1] | [.name, .status]' '["coexist","pass"]'
}

@test "a new ICD that clashes is the verdict, and its repair sets that one aside" {
    tiny
    installs 0
    neighbour
    export TINY_FAULT=clash
    verifies 1 --if-changed --json
    json .repair "sudo mv $vendors/neighbour.icd $vendors/neighbour.icd.off"
    verifies 1 --if-changed
    mv "$vendors"/neighbour.icd{,.off}
    verifies 0 --if-changed
    silent
}

@test "a damaged or missing file is named, and repaired with no download" {
    tiny
    installs 0
    rm -r mirror "$HOME/.cache"
    local number=1 file
    for file in lib/libtiny.so pocl.icd receipt.json; do
        echo damaged >>"$store/current/$file"
        verifies 1 --if-changed --json
        json .verdict broken
        has "$store/gen/$number/$file"
        repair
        active $((++number))
        silent
    done
    rm "$store/current/share/README"
    verifies 1
    has "file share/README intact → missing"
    has "Repair it with:"$'\n'"  clsetup install --profile cpu --set pocl=0.1"
}

@test "a lost .icd is named, and linked again with no build" {
    tiny
    installs 0
    rm "$vendors/clsetup-pocl.icd"
    verifies 1 --if-changed --json
    json .changes "[{\"fact\":\"icd $vendors/clsetup-pocl.icd\",\"was\":\"registered\",\"now\":\"missing\"}]"
    TINY_BUILD=error repair
    lacks "Check each device"
    active 1
    silent
}

@test "a library that is gone is named, with the install that takes another LLVM" {
    tiny
    installs 0
    mv llvm other
    root='' machine_llvm 16.0.1 "$tmp/other"
    verifies 1 --if-changed --json
    has "it cannot load without $tmp/llvm/lib/libLLVM-tiny.so, which is gone"
    LD_LIBRARY_PATH=$tmp/other/lib verifies 0 --quick
    verifies 1 --json
    json '.repair | contains("llvm=")' false
}

@test "a driver that is too old for the build, or fails, is the verdict" {
    tiny
    tiny_gpus
    installs 0
    sed -i s/12080/11080/ driver/fake-gpus
    verifies 1 --json
    has "it was built with CUDA 12.8, and the driver goes up to CUDA 11.8"
    json '.repair | startswith("clsetup install")' true
    printf 'cuda 12080\ninit 100\n' >driver/fake-gpus
    verifies 1 --json
    has "NVIDIA's driver does not work: cuInit gave CUDA error 100"
    json '.repair | test("reboot|wsl.exe --shutdown")' true
}

@test "a failed check is remembered until one passes, and a rebuild is the repair" {
    tiny
    installs 0
    TINY_FAULT=edge verifies 1 --json
    json '[.ok, .verdict]' '[false,"broken"]'
    local answer=$output
    exits 1 status "${where[@]}"
    has "broken, active"
    TINY_FAULT=edge verifies 1 --if-changed
    TINY_FAULT=edge installs 1
    has "--rebuild"
    output=$answer
    repair
    lacks "done before"
    active 2
    silent
}

@test "a large fall in the SGEMM's rate is a warning, each time" {
    tiny
    installs 0
    for _ in 1 2; do
        TINY_FAULT=slow verifies 0 --quick --json
        json '[.verdict, (.checks[] | select(.status != "pass") | .name, .status)]' '["good","speed","warn"]'
    done
}

@test "--if-changed is silent, runs the quick checks after a change, and is silent again" {
    tiny
    tiny_gpus
    installs 0
    silent
    update_driver
    rm "$HOME/tests-run"
    verifies 0 --if-changed
    has "driver 572.16 → 580.88"
    has "sgemm: right"
    [[ ! -e $HOME/tests-run ]]
    silent
    touch "$vendors"
    silent
    verifies 0 --if-changed --json
    json '[.ok, .changes, .checks]' '[true,[],[]]'
}

@test "with nothing changed, --if-changed reads one file, and calls only stat and uname" {
    tiny
    tiny_gpus
    installs 0
    # The sanitizers make calls of their own.
    cp "$build/clsetup" plain
    "${unprivileged[@]}" strace -f -y -o trace -e trace=%file,%process,%network,write,uname \
        ./plain verify --if-changed --prefix "$store"
    said=$(sed -n '/state\/clsetup"/,$p' trace)
    has uname
    has "$tmp/driver/libcuda.so.1"
    said=$(grep -vE '^[0-9]+ +(\w*stat\w*|f?access\w*|uname|exit_group)\(|\+\+\+ exited' <<<"$said")
    [[ $said =~ ^[0-9\ ]+openat.*/verified.json\",\ O_RDONLY[^$'\n']*$ ]] || complain "it does more"
}

# Gives clsetup WSL's device, its driver store, and a linker's cache, from the folder "wsl".
tiny_wsl() {
    local enter=(unshare --mount)
    ((EUID == 0)) || enter+=(--map-current-user --keep-caps)
    mkdir -p wsl/{dev,lib/wsl/drivers/nv_dispi.inf_amd64_1}
    touch wsl/dev/{dxg,null}
    cp driver/libcuda.so.1 wsl/lib/wsl/drivers/nv_dispi.inf_amd64_1/libcuda.so.1.1
    cp /etc/ld.so.cache wsl
    # shellcheck disable=SC2016
    unprivileged=("${enter[@]}" sh -ec 'mount --bind /dev/null "$0/dev/null"; mount --rbind "$0/dev" /dev
        mount -t overlay -o "lowerdir=$0/lib:/usr/lib" overlay /usr/lib
        mount --bind "$0/ld.so.cache" /etc/ld.so.cache; exec "$@"' "$tmp/wsl" "${unprivileged[@]}")
}

# As at each start of WSL: the same bytes and dates in new files, a new device and a new cache.
restart_wsl() {
    local folder
    for folder in driver wsl; do
        mv $folder $folder.old
        cp -a $folder.old $folder
        rm -r $folder.old
    done
    touch driver wsl/ld.so.cache wsl/dev/dxg wsl/lib/wsl/drivers
}

# wakes yes|no: whether verify --if-changed starts the driver.
wakes() {
    local woken=no
    rm -f woken
    verifies 0 --if-changed
    [[ ! -e woken ]] || woken=yes
    [[ $woken == "$1" ]] || complain "the GPU is woken: $woken"
}

@test "a restart of WSL does not wake the GPU, and a new driver still does" {
    tiny
    tiny_gpus
    tiny_wsl
    echo "trace $tmp/woken" >>driver/fake-gpus
    installs 0
    restart_wsl
    wakes no
    [[ -z $output$stderr ]]

    restart_wsl
    touch -d tomorrow driver/libcuda.so.1
    wakes yes
    has "driver.files"
    restart_wsl
    wakes no
    mv wsl/lib/wsl/drivers/nv_dispi.inf_amd64_{1,2}
    wakes yes
    has "driver.files"
    # The cache has other bytes, and the same size.
    printf '?' | dd of=wsl/ld.so.cache bs=1 seek=$(($(wc -c <wsl/ld.so.cache) - 2)) conv=notrunc status=none
    wakes yes
    rm wsl/dev/dxg
    wakes yes

    # The generation's own files count by more than size and date.
    cp -p "$store/current/share/README" kept
    echo PATCHED >"$store/current/share/README"
    touch -r kept "$store/current/share/README"
    verifies 1 --if-changed
    has share/README
}

@test "the systemd unit's command finds a user's install, and checks it after a change" {
    tiny
    where=(--user)
    installs 0
    install -D clsetup "$HOME/.local/bin/clsetup"
    local unit=$tests/../systemd/clsetup-verify.service words
    read -ra words < <(sed -n 's/^ExecStart=//p' "$unit")
    echo newer >>llvm/lib/libLLVM-tiny.so
    run "${unprivileged[@]}" env "$(sed -n "s|%h|$HOME|; s/^Environment=\"\(.*\)\"/\1/p" "$unit")" "${words[@]}"
    [[ $status == 0 && $output == *"still good"* ]]
}

@test "another user verifies with no root, no cache and no home to write in" {
    tiny
    installs 0
    rm -r recipes mirror "$HOME/.cache"
    chmod -R a-w "$store" "$vendors"
    mkdir -m 555 closed
    HOME=$tmp/closed verifies 0 --offline
    has "2 passed"
    HOME=$tmp/closed silent
    [[ ! -e $HOME/sudo-calls ]]
    chmod 777 "$TMPDIR"/clsetup-*
    HOME=$tmp/closed verifies 1
    has "is not this user's private folder"
}
