#!/usr/bin/env bash
# As root: PoCL's real CUDA build, over a driver that returns wrong data, must be refused.
set -euo pipefail
# shellcheck source=tests/e2e/namespace.bash
. "$(dirname "$0")/namespace.bash"
enter_namespace "$@"
clsetup=$checkout/build/clsetup
export HOME=$scratch LD_LIBRARY_PATH=$scratch
cp "$checkout/build/fakes/libcuda.so.1" "$scratch"
printf 'cuda 99000\ngpu 8 9 Fake GPU\n' >"$scratch/fake-gpus"
cd "$scratch"

"$clsetup" detect --json >facts.json
if ! jq -e 'any(.cuda[]; .usable)' facts.json >/dev/null; then
    echo "SKIPPED: this needs a CUDA toolkit"
    exit 77
fi
profile=$(jq -r 'if .wsl.version > 0 then "wsl-nvidia" else "linux-nvidia" end' facts.json)

step "install --profile $profile over a fake driver"
status=0
"$clsetup" install --profile "$profile" --yes --quiet --json "${source_options[@]}" >result.json ||
    status=$?
((status == 1)) || fail "the install exited with $status, not 1"
expect '^device pass Fake GPU' jq -r '.checks[] | "\(.name) \(.status) \(.detail)"' result.json
expect '^sgemm fail wrong result' jq -r '.checks[] | "\(.name) \(.status) \(.detail)"' result.json
[[ ! -L /etc/OpenCL/vendors/clsetup-pocl.icd && ! -e /opt/clsetup/gen && ! -L /opt/clsetup/current ]] ||
    fail "something was registered"

step "the kernels that it compiled are whole: NVIDIA's assembler takes them"
ptxas=$(jq -r .choices.cuda.path result.json)/bin/ptxas
mapfile -t kernels < <(find .local/state/clsetup/work/*/check -name '*.ptx')
! grep -E '_global_offset_|_work_dim' "${kernels[@]}" || fail "a kernel reads a variable that nothing sets"
expect 'entry maths' grep -h '\.entry' "${kernels[@]}"
for quick in ld.global.nc.v4 ld.shared.v4 fma.rn; do expect "$quick" grep -hm1 -F "$quick" "${kernels[@]}"; done
for kernel in "${kernels[@]}"; do "$ptxas" -arch=sm_75 -w "$kernel" -o /dev/null; done

step "doctor and compile, with that build registered"
library=$(find "$PWD"/.local/state/clsetup/work/*/stage -name 'libpocl-clsetup.so*' -type f)
mkdir vendors
echo "$library" >vendors/pocl.icd
refused 'Fake GPU .* cannot run a kernel.*device-fails' "$clsetup" doctor --vendors vendors
echo 'kernel void odd(global float *x) { x[0] = 1; }' >odd.cl
expect 'compiles on Fake GPU' "$clsetup" compile odd.cl --vendors vendors
expect 'compiles on Fake GPU' "$clsetup" compile "$checkout/tests/e2e/functions.cl" --vendors vendors
# What the driver refuses is in the PTX: a large group's size, and a call of a noinline function.
for text in '.maxntid 512' call.uni; do
    echo "refuse $text" >>fake-gpus
    refused 'driver refuses' "$clsetup" compile "$checkout/tests/e2e/functions.cl" --vendors vendors
    sed -i /^refuse/d fake-gpus
done
echo 'kernel void k(global float *x, global int *s) { x[0] = lgamma_r(x[0], s); }' >lacking.cl
refused 'calls lgamma_r.*builtin-missing' "$clsetup" compile lacking.cl --vendors vendors
POCL_CUDA_GPU_ARCH=sm_999 refused "unknown target CPU 'sm_999'" "$clsetup" compile odd.cl --vendors vendors
echo 'refuse .entry odd' >>fake-gpus
refused "driver refuses.*The install is fine" "$clsetup" compile odd.cl --vendors vendors
echo 'refuse .entry' >>fake-gpus
refused 'install-at-fault' "$clsetup" compile odd.cl --vendors vendors
sed -i /^refuse/d fake-gpus

step "without the toolkit it compiles still; without its own libdevice too, doctor says so"
for toolkit in $(jq -r '.cuda[].root' facts.json); do [[ $toolkit == /usr ]] || hide "$toolkit"; done
expect 'compiles on Fake GPU' "$clsetup" compile odd.cl --vendors vendors
find .local/state/clsetup/work/*/stage -name 'libdevice*' -delete
[[ $(jq -r '.cuda[].root' facts.json) == /usr ]] ||
    refused 'libdevice-missing' "$clsetup" doctor --vendors vendors
