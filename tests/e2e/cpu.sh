#!/usr/bin/env bash
# As root: the README's way to the cpu profile, by an ordinary user with sudo and a terminal.
set -euo pipefail
# shellcheck source=tests/e2e/namespace.bash
. "$(dirname "$0")/namespace.bash"
enter_namespace "$@"
rm -rf /etc/OpenCL
shadow /usr/local /usr/local/bin
shadow /run /run/sudo
hide /var/lib/sudo

home="$scratch/my hôme"
password=$(mktemp -u XXXXXXXXXXXX)
useradd --no-log-init --no-create-home --home-dir "$home" --shell /bin/sh clsetup-test
chpasswd <<<"clsetup-test:$password"
echo 'clsetup-test ALL=(ALL) ALL' >/etc/sudoers.d/clsetup-test
mkdir -p "$home/clsetup"
# With its objects: tests/packaging builds from nothing.
tar -C "$checkout" --format=posix --exclude='./build/*' --exclude='./.*' -c . | tar -C "$home/clsetup" -x
cp -a "$checkout/build/src" "$home/clsetup/build"
# Installing Debian's pyopencl would register Debian's PoCL.
(cd "$home" && apt-get -qq -oAPT::Sandbox::User=root download python3-pyopencl && dpkg -x ./*.deb pyopencl)
chown -R clsetup-test: "$home"
cd "$home/clsetup"
user=(setpriv --reuid=clsetup-test --regid=clsetup-test --init-groups
    env -i "HOME=$home" PATH=/usr/local/bin:/usr/bin:/bin TERM=xterm
    ${http_proxy:+"http_proxy=$http_proxy"})

profile=(--profile cpu --set "llvm=$test_llvm")

step "./bootstrap install --profile cpu"
automatic=$(apt-mark showauto)
expect 'Number of platforms +0' "${user[@]}" clinfo
"${user[@]}" python3 tests/e2e/terminal.py "$password" \
    ./bootstrap install "${profile[@]}" "${source_options[@]}"
expect '^1[0-9][0-9] passed, [0-9] skipped, 0 failed' \
    jq -r '.checks[] | select(.name == "suite").detail' /opt/clsetup/current/receipt.json
[[ -z $(find /opt/clsetup ! -user root) ]] || fail "the store is not root's alone"

step "a damaged file is repaired by sudo clsetup install, which builds as the user too"
echo 'clsetup-test ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/clsetup-test
expect 'nothing to do' "${user[@]}" clsetup install "${profile[@]}"
echo damaged >>/opt/clsetup/current/pocl.icd
refused 'pocl.icd is damaged' "${user[@]}" clsetup verify --if-changed
expect 'as generation 2' "${user[@]}" sudo clsetup install "${profile[@]}" --yes --no-verify
[[ -z $(find "$home" ! -user clsetup-test) ]] || fail "root has left files in the user's home"

step "programs, without the cache and the work folder"
rm -r "$home/.cache" "$home/.local"
expect 'Device #0: cpu' "${user[@]}" clinfo -l
expect '^sum 1000000 on .*PoCL 6.0' \
    "${user[@]}" env "PYTHONPATH=$home/pyopencl/usr/lib/python3/dist-packages" \
    /usr/bin/python3 tests/e2e/hello.py
expect 'Found OpenCL' "${user[@]}" cmake -S tests/e2e -B "$home/hello"
expect 'Built target hello' "${user[@]}" cmake --build "$home/hello"
expect '^right 0 cpu .*PoCL 6.0' "${user[@]}" "$home/hello/hello"
cp "$checkout/build/pocl-tests" "$home"
expect '^2 of 2 are right' "${user[@]}" "$home/pocl-tests" cpu
expect '^37 of 37 are right' "${user[@]}" "$home/pocl-tests"
c++ -o "$home/boost" tests/e2e/boost.cpp -lOpenCL
expect '^0 wrong on cpu.*PoCL 6.0' "${user[@]}" "$home/boost"
expect '^ok: OpenCL works on cpu' "${user[@]}" clsetup doctor
expect 'Generation 2 .* works' "${user[@]}" clsetup verify --quick

step "the whole check of the built-in functions"
maths=(clsetup __probe compute 0 0 maths all)
expect '\<[0-9]{4} built-in functions are right' "${user[@]}" "${maths[@]}"
expect 'wrong: rint.float. of 0.5 .* gives 1 .* where 0 is right' \
    "${user[@]}" env POCL_EXTRA_BUILD_FLAGS=-D_cl_rint=_cl_round "${maths[@]}" 'rint(float)'

step "rollback and uninstall, through sudo"
refused 'generation 1 would not work' "${user[@]}" clsetup rollback
sed -i '$d' /opt/clsetup/gen/1/pocl.icd
expect 'Generation 1 is active' "${user[@]}" clsetup rollback
expect '^right 0 cpu .*PoCL 6.0' "${user[@]}" "$home/hello/hello"
expect 'clsetup install --from' "${user[@]}" clsetup export "$home/opencl.tar.gz"
expect 'is removed' "${user[@]}" clsetup uninstall --yes

step "that export is imported and checked without a compiler's files"
gcc_files=$(dirname "$(cc -print-libgcc-file-name)")
for_compilers=("$(realpath "$(cc -print-file-name=libm.so)")" "$(realpath "$(cc -print-file-name=libc.so)")")
for file in "${for_compilers[@]}"; do mount --bind "$checkout/LICENSE" "$file"; done
hide "${gcc_files%/*}"
expect 'is installed and verified' "${user[@]}" clsetup install --from "$home/opencl.tar.gz" --offline --yes
[[ -z $(find /opt/clsetup ! -user root) ]] || fail "the store is not root's alone"
expect '^right 0 cpu .*PoCL 6.0' "${user[@]}" "$home/hello/hello"
umount "${gcc_files%/*}" "${for_compilers[@]}"
expect 'is removed' "${user[@]}" clsetup uninstall --yes
[[ ! -e /opt/clsetup && ! -e /etc/OpenCL ]] || fail "the uninstall has left something"
[[ $(apt-mark showauto) == "$automatic" ]] || fail "packages are not marked as they were"
expect 'Number of platforms +0' "${user[@]}" clinfo

step "doctor --fix through sudo: an entry, and a package from a fake apt"
mkdir -p /etc/OpenCL/vendors "$home/.config/clsetup/recipes"
printf 'libpocl.so.2\r\n' >/etc/OpenCL/vendors/pocl.icd
hide /usr/include/CL
install tests/fakes/bin/manager.sh /usr/local/bin/apt-get
printf '%s\n' '[recipe]' 'format = 1' 'name = packages' '[distro]' 'when = distro.id != none' \
    'manager = apt' 'llvm_prefix = /usr' '[package opencl]' 'name = widget-dev' \
    >"$home/.config/clsetup/recipes/packages.ini"
hide /root
refused 'icd-text' "${user[@]}" clsetup doctor
said=$("${user[@]}" clsetup doctor --fix --yes)
for line in '^ok: OpenCL works' '^The packages .* leaves them' '^The changes to entries .* undoes them'; do
    expect "$line" echo "$said"
done
expect '^apt-get install -y .* widget-dev$' cat /root/manager-calls
expect 'Number of platforms +1' "${user[@]}" clinfo
expect 'libwidget widget-dev' "${user[@]}" clsetup uninstall --yes
[[ $(cat /etc/OpenCL/vendors/*) == $'libpocl.so.2\r' && ! -e /opt/clsetup ]] ||
    fail "the repair is not undone"
