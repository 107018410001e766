#!/usr/bin/env bash
# Usage, as root: [POCL_TARBALL=FILE] tests/e2e/gpu.sh linux-nvidia|wsl-nvidia [OPTION...]
# The whole path on a real NVIDIA GPU, beside the distro's PoCL. For wsl-nvidia, WSL is
# imitated over the native driver. Needs `make test-programs`, jq, clinfo, clpeak and CLBlast.
set -euo pipefail
# shellcheck source=tests/e2e/namespace.bash
. "$(dirname "$0")/namespace.bash"
# shellcheck source=tests/e2e/wsl.bash
. "$(dirname "$0")/wsl.bash"
enter_namespace "$@"
profile=$1
vendors=/etc/OpenCL/vendors
ours='PoCL 6\.0 .*CUDA'

# both_work LOADER: in either load order, with an empty kernel cache.
both_work() {
    local files=("$(cat $vendors/clsetup-pocl.icd)" "$(cat $vendors/pocl.icd)") first output
    mkdir -p "$scratch/order"
    for first in 0 1; do
        echo "${files[first]}" >"$scratch/order/a.icd"
        echo "${files[1 - first]}" >"$scratch/order/b.icd"
        output=$(LD_PRELOAD=$1 OCL_ICD_VENDORS=$scratch/order/ POCL_CACHE_DIR=$(mktemp -d -p "$scratch") hello)
        expect "^right . gpu .*$ours" echo "$output"
        expect '^right . cpu ' echo "$output"
    done
}

export HOME=$scratch/home PATH=$scratch/bin:$PATH
mkdir -p "$HOME" "$scratch/bin"
cp "$checkout/build/clsetup" "$scratch/bin"
read -ra clblast < <(pkg-config --cflags --libs clblast)
cc -o "$scratch/bin/hello" "$checkout/tests/e2e/hello.c" -lOpenCL -lm
cc -O2 -o "$scratch/bin/clblast" "$checkout/tests/e2e/clblast.c" "${clblast[@]}" -lOpenCL
cd "$scratch"
[[ -f $vendors/pocl.icd ]] || fail "the distro's PoCL is not registered"
if [[ $profile == wsl-nvidia ]]; then
    imitate_wsl
    expect '^Driver +/usr/lib/wsl/lib/' clsetup detect
    expect 'attribute 113, .*: 0' echo "$(clsetup doctor --report 2>&1)"
fi
clsetup detect

step "install --profile $profile"
clsetup install --profile "$profile" --yes "${source_options[@]}" "${@:2}"
echo "installed in $SECONDS s"
receipt=/opt/clsetup/current/receipt.json
expect '^pass right' jq -r '.checks[] | select(.name == "sgemm") | "\(.status) \(.detail)"' $receipt
expect '^60 passed, 0 skipped, 0 failed' jq -r '.checks[] | select(.name == "suite").detail' $receipt
[[ $profile != wsl-nvidia ]] ||
    expect 'libcuda.so.1 => /usr/lib/wsl/lib/' ldd "$(cat $vendors/clsetup-pocl.icd)"
du -sh /opt/clsetup/current/

step "plain programs, with no variable"
unset OCL_ICD_FILENAMES OCL_ICD_VENDORS
expect 'Device #[0-9]+: NVIDIA' clinfo -l
platform=$(expect "^right . gpu .*$ours" hello | cut -d' ' -f2)
peak=$(clpeak -p "$platform" --compute-sp | sed -n '/Device: NVIDIA/,$p')
expect 'Device: NVIDIA' echo "$peak"
expect 'float +: [1-9]' echo "$peak"
expect 'on NVIDIA.*status 0, 0 wrong' clblast "$platform"

step "what the series mends"
each_wsl expect '^37 of 37 are right' clsetup run -- "$checkout/build/pocl-tests"
expect '^46 of 46 are right' clsetup run -- "$checkout/build/pocl-tests" cuda gpu
[[ $profile != wsl-nvidia ]] || expect '^4 of 4 are right' clsetup run -- "$checkout/build/pocl-tests" wsl

step "every shape of the SGEMM that a GPU holds, and bench"
expect '^5 shapes are right' "$checkout/build/shapes" "$platform" 0
clsetup bench

for loader in $(clsetup detect --json | jq -r '.loaders[].path'); do
    step "beside the distro's PoCL, in both orders, through $loader"
    both_work "$loader"
done

step "verify, from the work folder; under WSL, with the driver's other answers"
WSL_ATTRIBUTE_113=1 WSL_STREAM_WAIT=1 expect '60 passed, 0 skipped, 0 failed' clsetup verify

clsetup export opencl.tar.gz

step "without the toolkit, the checkout, the cache and the work folder"
for toolkit in $(clsetup detect --json | jq -r '.cuda[].root') $(jq -r '.choices.cuda.path // empty' $receipt); do
    [[ $toolkit == /usr ]] || hide "$toolkit"
done
hide "$checkout"
rm -rf "$HOME/.cache" "$HOME/.local" "$HOME/.nv"
expect "^right . gpu .*$ours" hello
clsetup verify --quick
status=0
clsetup verify --quiet || status=$?
((status == 3)) || fail "a full verify without a toolkit exited with $status, not 3"

step "that export, imported with no toolkit and no compiler"
clsetup uninstall --yes --quiet
mkdir bare
for program in cc c++ gcc g++ cmake ctest ninja make patch; do ln -s /bin/false bare/$program; done
SECONDS=0
PATH=$PWD/bare:$PATH clsetup install --from opencl.tar.gz --offline --yes
echo "imported in $SECONDS s"
expect '^verified .*/opencl.tar.gz$' jq -r '.generations[0] | "\(.state) \(.origin.from)"' <(clsetup status --json)
expect "^right . gpu .*$ours" hello
expect 'still good' clsetup verify

step "$profile: all passed"
