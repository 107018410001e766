#!/usr/bin/env bats
# What a probe reads from an OpenCL 3.0 device, the distro's PoCL, beside what clinfo reads.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "the versions of OpenCL C are those that clinfo lists" {
    here
    entry pocl.icd libpocl.so.2
    local versions=
    for packed in $(clinfo_of "$vendors" --raw | grep CL_DEVICE_OPENCL_C_ALL_VERSIONS | grep -o '0x[0-9a-f]*'); do
        versions+=${versions:+, }$((packed >> 22)).$((packed >> 12 & 1023))
    done
    [[ $versions == *3.0 ]]
    exits 0 doctor --for images "${look[@]}"
    has "OpenCL C $versions"$'\n'
}
