#!/usr/bin/env bats
# The machines of tests/machines get the right plan or refusal.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "machine arch" {
    machine arch
}

@test "machine debian-12" {
    machine debian-12
}

@test "machine debian-13" {
    machine debian-13
}

@test "machine fedora" {
    machine fedora
}

@test "machine intel-only" {
    machine intel-only
}

@test "machine intel-with-nvidia" {
    machine intel-with-nvidia
}

@test "machine kali" {
    machine kali
}

@test "machine linux-mint-22" {
    machine linux-mint-22
}

@test "machine native-nvidia" {
    machine native-nvidia
}

@test "machine opensuse-leap" {
    machine opensuse-leap
}

@test "machine ubuntu-20.04-container-gtx970" {
    machine ubuntu-20.04-container-gtx970
}

@test "machine ubuntu-22.04-old-toolkit" {
    machine ubuntu-22.04-old-toolkit
}

@test "machine ubuntu-22.04-rtx4070" {
    machine ubuntu-22.04-rtx4070
}

@test "machine ubuntu-24.04-distro-pocl" {
    machine ubuntu-24.04-distro-pocl
}

@test "machine ubuntu-26.04-rtx5080" {
    machine ubuntu-26.04-rtx5080
}

@test "machine unknown-distro" {
    machine unknown-distro
}

@test "machine wsl1" {
    machine wsl1
}

@test "machine wsl2-broken-drivers" {
    machine wsl2-broken-drivers
}

@test "machine wsl2-no-gpu" {
    machine wsl2-no-gpu
}

@test "every machine is tested" {
    for file in "$BATS_TEST_DIRNAME"/../machines/*.txt; do
        grep -qx "    machine $(basename "$file" .txt)" "$BATS_TEST_FILENAME"
    done
}
