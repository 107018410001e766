#!/usr/bin/env bash
# As root: PoCL's real CUDA build, under an imitation of WSL, over the fake driver. That computes
# nothing in floating point, so the install must be refused. It does show what the series mends.
set -euo pipefail
# shellcheck source=tests/e2e/namespace.bash
. "$(dirname "$0")/namespace.bash"
# shellcheck source=tests/e2e/wsl.bash
. "$(dirname "$0")/wsl.bash"
# shellcheck source=tests/e2e/series.bash
. "$(dirname "$0")/series.bash"
# shellcheck source=tests/e2e/language.bash
. "$(dirname "$0")/language.bash"
enter_namespace "$@"
export HOME=$scratch PATH=$checkout/build:$PATH
cd "$scratch"
prepare_for_wsl
lay_fake_wsl ''
settings=$wsl_store/fake-gpus
options=(--set "llvm=$test_llvm" "${source_options[@]}")

clsetup detect --json >facts.json
if ! jq -e 'any(.cuda[]; .usable)' facts.json >/dev/null; then
    echo "SKIPPED: this needs a CUDA toolkit"
    exit 77
fi
expect '^4294967296 0 0 0$' jq -r '.gpus[0] | [.memory_bytes,
    (.attributes[] | select(.number | IN(89, 91, 113)).value)] | join(" ")' facts.json

step "install over a fake driver"
status=0
clsetup install --yes --quiet --json "${options[@]}" >result.json || status=$?
((status == 1)) || fail "the install exited with $status, not 1"
expect '^device pass Fake GPU' jq -r '.checks[] | "\(.name) \(.status) \(.detail)"' result.json
# The image comes last in that check, and its filter needs floats.
expect '^runtime fail a sampled image gives' jq -r '.checks[] | "\(.name) \(.status) \(.detail)"' result.json
expect '^sgemm fail wrong result' jq -r '.checks[] | "\(.name) \(.status) \(.detail)"' result.json
[[ ! -L /etc/OpenCL/vendors/clsetup-pocl.icd && ! -e /opt/clsetup/gen && ! -L /opt/clsetup/current ]] ||
    fail "something was registered"

step "the kernels that it compiled are whole: NVIDIA's assembler takes them"
ptxas=$(jq -r .choices.cuda.path result.json)/bin/ptxas
mapfile -t kernels < <(find .local/state/clsetup/work/*/check -name '*.ptx')
! grep -E '_global_offset_|_work_dim|launch_value' "${kernels[@]}" || fail "a kernel reads what nothing sets"
expect 'entry maths' grep -h '\.entry' "${kernels[@]}"
for quick in ld.global.nc.v4 ld.shared.v4 fma.rn; do expect "$quick" grep -hm1 -F "$quick" "${kernels[@]}"; done
for kernel in "${kernels[@]}"; do "$ptxas" -arch=sm_75 -w "$kernel" -o /dev/null; done

step "doctor and compile, with that build registered"
library=$(find "$PWD"/.local/state/clsetup/work/*/stage -name 'libpocl-clsetup.so*' -type f)
mkdir vendors
echo "$library" >vendors/pocl.icd
refused 'Fake GPU .* cannot run a kernel.*device-fails' clsetup doctor --vendors vendors
echo 'kernel void odd(global float *x) { x[0] = 1; }' >odd.cl
expect 'compiles on Fake GPU' clsetup compile odd.cl --vendors vendors
expect 'compiles on Fake GPU' clsetup compile "$checkout/tests/e2e/functions.cl" --vendors vendors
# What the driver refuses is in the PTX: a large group's size, and a call of a noinline function.
for text in '.maxntid 512' call.uni; do
    echo "refuse $text" >>$settings
    refused 'driver refuses' clsetup compile "$checkout/tests/e2e/functions.cl" --vendors vendors
    sed -i /^refuse/d $settings
done
echo 'int nowhere(int); kernel void k(global int *x) { x[0] = nowhere(x[1]); }' >lacking.cl
refused 'calls nowhere.*builtin-missing' clsetup compile lacking.cl --vendors vendors
POCL_CUDA_GPU_ARCH=sm_86 expect 'compiles on Fake GPU' clsetup compile odd.cl --vendors vendors
POCL_CUDA_GPU_ARCH=sm_999 refused "unknown target CPU 'sm_999'" clsetup compile odd.cl --vendors vendors
echo 'refuse .entry odd' >>$settings
refused "driver refuses.*The install is fine" clsetup compile odd.cl --vendors vendors
refused 'refused by the fake driver' clsetup compile odd.cl --vendors vendors
echo 'refuse .entry' >>$settings
refused 'install-at-fault' clsetup compile odd.cl --vendors vendors
sed -i /^refuse/d $settings

step "what the series mends"
export OCL_ICD_VENDORS=$PWD/vendors/ FAKE_CUDA_VERBOSE=1
each_wsl expect '^37 of 37 are right' "$checkout/build/pocl-tests"
expect '^34 of 34 are right' env "POCL_CACHE_DIR=$PWD/cold" "$checkout/build/pocl-tests" cuda
expect '^4 of 4 are right' "$checkout/build/pocl-tests" wsl
POCL_CUDA_PINNED_MIB=0 expect '^2 of 2 are right' "$checkout/build/pocl-tests" large-copies sub-buffer
echo 'gpu 8 6 Second GPU' >>$settings
expect '^2 of 2 are right' "$checkout/build/pocl-tests" several
FAKE_CUDA_PEERS=1 expect '^2 of 2 are right' "$checkout/build/pocl-tests" several
sed -i /Second/d $settings
unset FAKE_CUDA_VERBOSE
expect '^kernel-nvptx64-sm30-ptx60-63.bc$' find "${library%/lib/*}" -name 'kernel-*.bc' -printf %f
WSL_WATCHDOG=1 refused 'error -5: The kernel twice.*CUDA_ERROR_LAUNCH_TIMEOUT' clsetup doctor --vendors vendors

step "each call of the driver fails in turn"
expect '^[0-9]{3} runs with a failure: [0-9]{3} gave an error, 0 went wrong' "$checkout/build/failing-driver"

step "the kernel language"
llvm_config=$(jq -r .choices.llvm.path result.json)
options_choose_instructions
code_suits_the_gpu
every_overload_assembles "$("$llvm_config" --bindir)/clang" "$ptxas"

step "beside a library that registers PoCL's option"
read -ra flags < <("$llvm_config" --cxxflags --ldflags --libs | xargs)
c++ -shared -fPIC -o option.so "$checkout/tests/e2e/option.cpp" "${flags[@]}"
expect 'Device #0: Fake GPU' env "LD_PRELOAD=$PWD/option.so" clinfo -l
unset OCL_ICD_VENDORS

step "the series, and a recipe of format 1"
series_round_trip .cache/clsetup/pocl-6.0.tar.gz "$PWD"/.local/state/clsetup/work/*/source
old_recipe_applies "${options[@]}"

step "without the toolkit it compiles still; without its own libdevice too, doctor says so"
for toolkit in $(jq -r '.cuda[].root' facts.json); do [[ $toolkit == /usr ]] || hide "$toolkit"; done
expect 'compiles on Fake GPU' clsetup compile odd.cl --vendors vendors
find .local/state/clsetup/work/*/stage -name 'libdevice*' -delete
[[ $(jq -r '.cuda[].root' facts.json) == /usr ]] ||
    refused 'libdevice-missing' clsetup doctor --vendors vendors
