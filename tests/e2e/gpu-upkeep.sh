#!/usr/bin/env bash
# Usage, as root: [POCL_TARBALL=FILE] tests/e2e/gpu-upkeep.sh [OPTION...]
# An install's life on a real NVIDIA GPU, under WSL's files: a driver update, a lost LLVM, a second
# generation, a rollback, a moved store and an uninstall. Needs `make test-programs`, jq and clinfo.
set -euo pipefail
# shellcheck source=tests/e2e/namespace.bash
. "$(dirname "$0")/namespace.bash"
# shellcheck source=tests/e2e/wsl.bash
. "$(dirname "$0")/wsl.bash"
enter_namespace "$@"
store=/opt/clsetup
entry=/etc/OpenCL/vendors/clsetup-pocl.icd
install=(clsetup install --profile wsl-nvidia --yes "${source_options[@]}" "$@")
TIMEFORMAT='(%R s)'

machine_state() {
    clinfo -l
    find /etc -path "/etc/OpenCL*" -printf '%p %y %l %m\n' -type f -exec sha256sum {} + | sort
    ls -A /opt
    apt-mark showauto
}

silent() {
    local output
    output=$("$@" 2>&1) || fail "$* exited with $?: $output"
    [[ -z $output ]] || fail "$* printed: $output"
}

# computes_with N: a plain program gets that generation, and the right result from the GPU.
computes_with() {
    expect "^$store/gen/$1/" cat $entry
    expect '^right . gpu .*PoCL 6\.0 .*CUDA' env "POCL_CACHE_DIR=$(mktemp -d -p "$scratch")" hello
}

llvm_library() {
    ldd "$(cat $entry)" | awk '$1 ~ /^libLLVM/ && $3 ~ /^\// { print $3 }'
}

export HOME=$scratch/home PATH=$scratch/bin:$PATH
mkdir -p "$HOME" "$scratch/bin"
cp "$checkout/build/clsetup" "$scratch/bin"
cc -o "$scratch/bin/hello" "$checkout/tests/e2e/hello.c" -lOpenCL -lm
cd "$scratch"
imitate_wsl
machine_state >before

step "install, and again with nothing to do"
time "${install[@]}"
computes_with 1
expect '^[0-9]+\.[0-9]+' jq -r .facts.driver.version /opt/clsetup/current/receipt.json
time expect 'nothing to do' "${install[@]}"
time silent clsetup verify --if-changed

step "WSL starts again: the driver is not asked, so no new result is saved"
saved=$(stat -c %i.%y "$HOME/.local/state/clsetup/verified.json")
restart_wsl
time silent clsetup verify --if-changed
[[ $(stat -c %i.%y "$HOME/.local/state/clsetup/verified.json") == "$saved" ]] || fail "it has looked again"

step "a lost entry is linked again, with no build"
rm $entry
refused 'programs cannot find it' clsetup verify --if-changed
time expect '^register$' jq -r '[.steps[].kind] | join(" ")' <("${install[@]}" --json --quiet)
computes_with 1

step "the driver's files are replaced"
for file in /usr/lib/wsl/lib/libcuda.so*; do
    cat "$file" <(head -c 100000 /dev/zero) >"$file.new"
    mv "$file.new" "$file"
done
ldconfig -X 2>/dev/null
time (for login in {1..24}; do clsetup verify --if-changed &>"login-$login" & done && wait)
cat login-* | tee said
[[ $(grep -c 'still good' said) == 1 && $(cat said) != *warning* ]] || fail "not one login has checked"
expect '^ +driver\.files .* → ' cat said
expect 'still good' cat said
silent clsetup verify --if-changed

step "the GPU is hidden"
refused '^  unset CUDA_VISIBLE_DEVICES' env CUDA_VISIBLE_DEVICES=-1 clsetup verify

step "LLVM's library is removed"
gone=()
first=$(llvm_library)
while library=$(llvm_library) && [[ $library ]]; do
    shadow "$(dirname "$library")"
    mv "$library" "$scratch/gone-${#gone[@]}"
    gone+=("$library")
done
refused "broken: it cannot load without .*${first##*/}" clsetup verify --if-changed
expect '^broken: (clsetup install|apt-get .*--reinstall) ' \
    jq -r '"\(.verdict): \(.repair)"' <(clsetup verify --json 2>/dev/null)
for i in "${!gone[@]}"; do mv "$scratch/gone-$i" "${gone[i]}"; done
time expect 'still good' clsetup verify

step "a second generation, and back"
time expect 'as generation 2' "${install[@]}" --rebuild
computes_with 2
clsetup rollback
computes_with 1
clsetup status
time expect 'Generation 1 .* still good' clsetup verify --quick

step "the store is moved, and repaired"
mkdir /opt/moved
mv $store /opt/moved
store=/opt/moved/clsetup
refused 'was moved or copied' clsetup verify --prefix $store
time expect 'as generation 3' "${install[@]}" --prefix $store
computes_with 3

step "uninstall, which finds it by its entry"
clsetup uninstall --yes
rmdir /opt/moved
machine_state | diff before - || fail "the machine is not as it was"
clinfo -l

step "all passed"
