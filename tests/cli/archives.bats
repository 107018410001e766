#!/usr/bin/env bats
# `export`, and `install --from`.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# exported [OPTION...]: builds in another store and home, exports to $archive, and removes both.
exported() {
    archive=$tmp/opencl.tar.gz
    mkdir builder
    HOME=$tmp/builder exits 0 install --yes "${choose[@]}" --prefix builder/store --vendors builder/vendors "$@"
    HOME=$tmp/builder exits 0 export "$archive" --prefix builder/store
    rm -r builder
    for program in cc cmake ctest ninja patch; do root='' put_program "$tmp/bin/$program" 'exit 1'; done
}

with_build_tools() {
    rm bin/{cc,cmake,ctest,ninja,patch}
}

# imports STATUS [OPTION...]
imports() {
    exits "$1" install --yes --from "$archive" "${where[@]}" "${@:2}"
}

# repacked STATEMENTS: $archive is then a changed copy of the export.
repacked() {
    archive=$tmp/changed.tar.gz
    python3 -B "$tests/cli/repack.py" opencl.tar.gz "$archive" "$1"
}

nothing_changed() {
    [[ ! -e $store && ! -e $vendors && -z $(ls -A "$TMPDIR") && ! -e $HOME/sudo-calls ]] ||
        complain "something was changed"
}

@test "an export becomes a verified generation elsewhere, with no tool of a build" {
    tiny
    exported
    has "clsetup install --from opencl.tar.gz --sha256 $(checksum "$archive")"
    lacks libdevice
    neighbour
    imports 0 --offline --json
    json '[.steps[].kind]' '["import","verify","publish","coexist","register"]'
    json '[.checks[] | .name + " " + .status]' '["device pass","maths pass","sgemm pass","runtime pass","coexist pass"]'
    active 1
    [[ -f $store/current/source/tiny.tar.gz && -f $store/current/source/patches/tiny.patch ]]
    [[ -z $(ls -A "$HOME/.local/state/clsetup/work") && -z $(ls -A "$TMPDIR") ]]
    exits 0 status "${where[@]}"
    has " verified, active" "imported from $archive, built on 20"
    exits 0 status "${where[@]}" --json
    json '.generations[0] | [.verified, .origin.from, .origin.sha256]' "[true,\"$archive\",\"$(checksum "$archive")\"]"
    silent
    verifies 0 --json
    json '[.verified, .checks[-1].name]' '[true,"coexist"]'
    imports 0
    has "There is nothing to do"
    exits 0 uninstall --yes "${where[@]}"
    [[ ! -e $store ]]
}

@test "the question says that it is code, and a dry run changes nothing" {
    tiny
    exported
    exits 0 plan --from "$archive" "${where[@]}"
    has "SHA-256  $(checksum "$archive")" "1. Unpack opencl.tar.gz"
    exits 2 install --from "$archive" "${where[@]}"
    terminal 200 clsetup install --from "$archive" "${where[@]}"
    shows 'Do you trust whoever made it\? \[y/N\]'
    has "code that every OpenCL program will load"
    press n Enter
    shows 'exit status 1'
    nothing_changed
    [[ -z $(ls -A "$HOME") ]]
}

@test "an archive that computes wrong here, or clashes, is not activated" {
    tiny
    exported
    with_build_tools
    installs 0
    TINY_FAULT=edge imports 1
    has "the SGEMM failed" "OpenCL is as it was" "clsetup install --profile cpu --prefix $store --vendors $vendors"
    neighbour
    TINY_FAULT=clash imports 1
    has "does not work beside"
    active 1
    [[ $(ls -A "$store/gen") == 1 ]]
    imports 0
    active 2
    exits 0 rollback "${where[@]}"
    active 1
}

@test "it is verified only once the suite has passed there or here, and the other checks here" {
    tiny
    exported
    imports 0 --no-verify
    has "installed but unverified"
    verifies 0 --if-changed --json
    json .verified true

    with_build_tools
    exported --no-verify
    has "has not passed PoCL's suite"
    imports 0
    has "installed but unverified" "Every check but PoCL's suite has passed"
    imports 0
    has "installed but unverified"
    verifies 3
    with_build_tools
    verifies 0 --json
    json '[.verified, .checks[-1].name]' '[true,"suite"]'
}

@test "verify --all builds the suite from the archive's source, and its failure stands" {
    tiny
    exported
    imports 0
    with_build_tools
    TINY_FAILS=plain verifies 1 --all
    imports 1
    has "verify --prefix $store --all"
    verifies 0 --all
    imports 0
}

@test "a damaged import is repaired from its archive, or else by a build" {
    tiny
    exported
    imports 0
    echo damage >>"$store/current/lib/libtiny.so"
    verifies 1 --json
    json .repair "clsetup install --from $archive --sha256 $(checksum "$archive") ${where[*]}"
    repair
    active 2
    rm "$vendors/clsetup-pocl.icd"
    echo another >"$archive"
    verifies 1 --json
    json .repair "clsetup install --profile cpu ${where[*]}"
    installs 0
    has "generation 2 is this build, and stays"
    active 2
}

@test "an archive that does not fit is refused, with the reason and the command that builds" {
    tiny
    exported
    while IFS='|' read -r change reason; do
        repacked "needs = manifest['needs']; $change"
        imports 3
        has "does not fit this machine: $reason" "  clsetup install --profile cpu ${where[*]}"
        nothing_changed
    done <<'EOF'
needs['arch'] = 'riscv64'|it is for riscv64
needs['cpu_model'] = 'Other'|its CPU device was built for the CPU model 'Other'
needs['cpu_level'] = 'x86-64-v9'|its CPU device needs the instructions of x86-64-v9
needs['libraries'].append({'name': 'libc.so.6', 'versions': ['GLIBC_2.999']})|it was built with a newer C library: libc.so.6 here lacks GLIBC_2.999
needs['libraries'].append({'name': 'libLLVM-16.so.9'})|this machine lacks libLLVM-16.so.9
needs['libraries'].append({'name': 'libodd.so.1'})|this machine lacks libodd.so.1
EOF
    archive=$tmp/opencl.tar.gz
    imports 3 --profile linux-nvidia --no-verify
    has "it has the device cpu, and the profile linux-nvidia is for another"
    rm llvm/lib/libLLVM-tiny.so
    imports 3 --offline
    has "this machine lacks libLLVM-tiny.so, and --offline installs no package"
    nothing_changed
}

@test "the manifest has what the library's own header asks for" {
    tiny
    exported
    tar -xf "$archive"
    (cd clsetup-archive && sha256sum --quiet -c SHA256SUMS)
    json '[.needs.libraries[] | .name, .versions[]] | unique | join(" ")' \
        "$(readelf -dV tiny-0.1/libtiny.so | sed -nE 's/.*NEEDED.*\[(.*)\]/\1/p; s/.* Name: ([^ ]+) .*/\1/p' |
            LC_ALL=C sort -u | xargs)" clsetup-archive/manifest.json
}

@test "a GPU's archive needs a driver as new as its CUDA, and NVIDIA's licence, and any CPU will do" {
    tiny
    tiny_gpus
    exported
    has "an NVIDIA driver for CUDA 12 or newer" "It holds NVIDIA's libdevice"
    [[ $(tar -xOf "$archive" clsetup-archive/NOTICE) == *"/cuda/eula/"* ]]
    rm -r cuda
    sed -i 's/cuda 12080/cuda 11080/' driver/fake-gpus
    imports 3
    has "it needs a driver for CUDA 12, and this one goes up to CUDA 11.8" "clsetup install --profile linux-nvidia"
    mv driver away
    imports 3
    has "libcuda.so.1"
    nothing_changed
    mv away driver
    sed -i 's/cuda 11080/cuda 12000/' driver/fake-gpus
    repacked "receipt['facts']['cpu']['model'] = 'Other'"
    imports 0 --json
    has "--yes accepts NVIDIA's licence"
    json '[.checks[] | select(.name == "sgemm").status]' '["pass","pass"]'
    sed -i 's/cuda 12000/cuda 11080/' driver/fake-gpus
    verifies 1 --json
    json .repair "clsetup install --profile linux-nvidia ${where[*]}"
}

@test "only the packages of missing libraries are planned, and LLVM's only if it is the distro's" {
    machine debian-12
    tiny
    exported
    local theirs="receipt['choices']['llvm'].update(version=V + '.0.6', path='/c')
receipt['facts']['llvm'] = [{'config': '/c', 'version': V, 'libdir': DIR + '/lib'}]
manifest['needs'].update(cpu_model=None, cpu_level=None,
    libraries=[{'name': name} for name in ('libLLVM-9.so.1', 'libclang-cpp.so.9', 'libhwloc.so.15')])"
    repacked "V, DIR = '16', '/usr/lib/llvm-16'; $theirs"
    exits 0 plan --from "$archive" --sysroot "$root" --json
    json .packages '["libllvm16","libclang-cpp16","libhwloc15"]'
    repacked "V, DIR = '18', '/usr/lib/llvm-18'; $theirs"
    exits 3 plan --from "$archive" --sysroot "$root"
    has "apt offers no LLVM 18 here"
    repacked "V, DIR = '16', '/opt/conda'; $theirs"
    exits 3 plan --from "$archive" --sysroot "$root"
    has "it was built with an LLVM 16 that is not the one that apt installs"
}

@test "a missing library is installed before the checks" {
    tiny
    exported
    for name in apt-get apt-mark dpkg-query; do cp "$tests/fakes/bin/manager.sh" "bin/$name"; done
    printf '%s\n' '[recipe]' 'format = 1' 'name = packages' '[distro]' 'when = distro.id != none' \
        'manager = apt' 'llvm_prefix = /usr' '[package libLLVM-tiny]' 'name = widget-dev' >recipes/packages.ini
    export FAKE_LIBRARY=$tmp/llvm/lib/libLLVM-tiny.so
    mv "$FAKE_LIBRARY"{,.away}
    imports 0 --recipes recipes
    has "Install with apt: widget-dev [root]" "installed and verified"
}

@test "an archive that is cut is refused wherever it is cut" {
    tiny
    exported
    local size
    size=$(stat -c %s "$archive")
    archive=$tmp/cut.tar.gz
    for bytes in 0 1 100 $((size / 4)) $((size / 2)) $((size - 100)) $((size - 9)) $((size - 1)); do
        head -c "$bytes" opencl.tar.gz >"$archive"
        imports 2
        has "cut.tar.gz"
        nothing_changed
    done
}

@test "an archive that is altered or hostile is refused, and nothing in it is run" {
    tiny
    exported
    while IFS='|' read -r change reason; do
        repacked "$change"
        imports 2
        has "$reason"
        nothing_changed
    done <<'EOF'
files['generation/lib/libtiny.so'] += b'x'|lib/libtiny.so has been altered
files['generation/lib/extra.so'] = b'x'|lib/extra.so has been added to it
files['generation/pocl.icd'] = b'/tmp/other.so'|pocl.icd has been added to it
files['extra'] = b'x'|extra has been added to it
del files['generation/share/README']|it lacks share/README
del files['manifest.json']|it has no manifest.json
files['NOTICE'] = bytes(2 << 20)|its NOTICE is larger than 1 MiB
manifest['suite_passed'] = False; stale = True|manifest, notice or receipt has been altered
receipt['profile'] = 'other'; stale = True|manifest, notice or receipt has been altered
manifest['format'] = 2|has format 2, and this clsetup reads 1
manifest['needs'] = 7|manifest.json is not clsetup's
manifest['needs']['libraries'] = [{'name': '/etc/passwd'}]|what it needs is not one that clsetup would write
del receipt['build']|its generation/receipt.json is damaged
receipt['build']['library'] = '../../../../tmp/other.so'|the library's path is not one
receipt['build']['library'] = 'lib/libtiny.so\n/tmp/other.so'|the library's path is not one
receipt['build']['library'] = 'lib/none.so'|it lacks lib/none.so
receipt['build']['patches'] = [{'name': '../../.profile'}]|the name of a source file is not one
receipt['build']['devices'] *= 100000|the list of devices is not one
receipt['build']['patches'] *= 30000|the list of patches is not one
receipt['choices']['llvm']['version'] = '16 -oAPT::Evil=1'|a version is not one
add(TOP + '../../escaped')|lies outside its folder
add('/tmp/escaped')|lies outside its folder
add(TOP + 'generation/lib/out', tarfile.SYMTYPE, '/etc')|is a link that points outside
add(TOP + 'generation/lib/up', tarfile.SYMTYPE, '../../NOTICE')|a link that leaves its folder
add(TOP + 'generation/hard', tarfile.LNKTYPE, '/etc/passwd')|is a link that points outside
add(TOP + 'generation/pipe', tarfile.FIFOTYPE)|is a special file
add(TOP + 'closed/file'); add(TOP + 'closed', tarfile.DIRTYPE, mode=0)|closed has been added to it
add(TOP + 'generation/' + 'deep/' * 2000 + 'file')|lies more than 64 folders deep
files['big'] = bytes(8 << 20); [add(f'{TOP}{n}', tarfile.LNKTYPE, TOP + 'big') for n in range(99)]|takes it past
EOF
    repacked "manifest['needs']['library_folders'] = ['$TMPDIR/llvm/lib']"
    imports 3
    has "a folder that any user of this machine could make"
    nothing_changed
}

@test "an archive counts as users save it, and the wrong file is named as that" {
    tiny
    exported
    gzip -dc "$archive" >'opencl (1).tar'
    exits 0 plan --from 'opencl (1).tar' "${where[@]}"
    tar -xf "$archive" && tar -cJf again.tar.xz clsetup-archive
    exits 0 plan --from again.tar.xz "${where[@]}"
    echo '<html>Sign in</html>' >page.tar.gz
    mkfifo pipe
    truncate -s 257M huge
    while IFS='|' read -r file reason; do
        exits 2 install --yes --from "$file" "${where[@]}"
        has "$reason"
    done <<'EOF'
page.tar.gz|not an archive from 'clsetup export'
mirror/tiny.tar.gz|it has no manifest.json
absent|No such file
pipe|is not a file
clsetup-archive|is not a file
huge|larger than 256 MiB
C:\opencl.tar.gz|is a Windows path
me:hunter2@mirror.invalid/opencl.tar.gz|is not a URL
EOF
    lacks hunter2
    for option in --set=llvm=16 --rebuild --mirror=distro; do
        imports 2 "$option"
        has "${option%%=*} is for a build"
    done
    nothing_changed
}

@test "--sha256 pins it, and a URL needs that" {
    tiny
    exported
    local sum other
    sum=$(checksum "$archive") other=$(checksum mirror/tiny.tar.gz)
    imports 2 --sha256 "$other"
    has "expected $other"
    imports 2 --sha256 abc
    installs 2 --sha256 "$sum"
    has "--sha256 needs --from"
    cp "$archive" mirror
    serve mirror
    archive=${url/:\/\//://me:hunter2@}/opencl.tar.gz
    imports 2
    has "needs --sha256"
    imports 3 --sha256 "$sum" --offline
    imports 1 --sha256 "$other"
    has "wrong SHA-256"
    nothing_changed
    imports 0 --sha256 "${sum^^}"
    lacks hunter2
    active 1
    exits 0 status "${where[@]}"
    has "imported from $url/opencl.tar.gz"
    run ! grep -r hunter2 "$store" "$HOME"
    rm mirror/opencl.tar.gz
    imports 0 --sha256 "$sum" --offline
    archive="$archive?token=hunter2"
    echo damage >>"$store/current/lib/libtiny.so"
    imports 0 --sha256 "$sum"
    echo damage >>"$store/current/lib/libtiny.so"
    verifies 1 --json
    lacks hunter2
    repair
    active 3
}

@test "export gives the same bytes again, replaces only an export, and refuses what is broken" {
    tiny
    exits 1 export one.tar.gz "${where[@]}"
    has "nothing is installed"
    installs 0
    exits 2 export "${where[@]}"
    exits 0 export one.tar.gz "${where[@]}" --json
    json '[.sha256, .suite_passed, .generation]' "[\"$(checksum one.tar.gz)\",true,1]"
    cp one.tar.gz two.tar.gz
    sleep 1
    exits 0 export two.tar.gz "${where[@]}"
    cmp one.tar.gz two.tar.gz
    local before
    before=$(checksum mirror/tiny.tar.gz)
    exits 2 export mirror/tiny.tar.gz "${where[@]}"
    has "exists already"
    [[ $(checksum mirror/tiny.tar.gz) == "$before" ]]
    for file in nowhere/one.tar.gz nowhere/ "$store/current/one.tar.gz"; do exits 2 export "$file" "${where[@]}"; done
    TINY_FAULT=edge verifies 1 --quick
    exits 1 export three.tar.gz "${where[@]}"
    verifies 0 --quick
    echo damage >>"$store/current/lib/libtiny.so"
    exits 1 export three.tar.gz "${where[@]}"
    has "libtiny.so is damaged"
    [[ ! -e three.tar.gz ]]
}

@test "exports side by side each tell the truth, and keep a file's mode, its link and its neighbours" {
    tiny
    installs 0
    exits 0 export one.tar.gz "${where[@]}"
    chmod 662 one.tar.gz
    ln -s one.tar.gz link
    echo mine >.one.tar.gz.new
    for run in 1 2 3 4; do clsetup export link "${where[@]}" --json >"$run.json" & done
    wait
    for run in 1 2 3 4; do json .sha256 "$(checksum one.tar.gz)" "$run.json"; done
    [[ -L link && $(stat -c %a one.tar.gz) == 662 && $(cat .one.tar.gz.new) == mine ]]
    chmod 444 one.tar.gz
    exits 2 export one.tar.gz "${where[@]}"
    has "you may not write it"
}

@test "an export that cannot be written whole leaves the earlier one" {
    tiny
    installs 0
    exits 0 export one.tar.gz "${where[@]}"
    cp one.tar.gz before
    unprivileged+=(bash -c 'trap "" XFSZ; ulimit -f 4; exec "$@"' -)
    for file in one.tar.gz two.tar.gz; do
        exits 1 export $file "${where[@]}"
        has "File too large"
    done
    [[ ! -e two.tar.gz && -z $(find . -maxdepth 1 -name '.clsetup-*') ]]
    cmp one.tar.gz before
}

@test "an archive of format 1 opens whole" {
    tiny
    archive=$tmp/stored.tar.gz
    tar -C "$tests/stored/1" -czf "$archive" clsetup-archive
    imports 0 --no-verify --offline --dry-run --json
    json '[.origin.suite_passed, .choices.pocl.version]' '[true,"6.0"]'
    imports 0 --no-verify --offline
    diff -r --no-dereference -x receipt.json -x pocl.icd "$tests/stored/1/clsetup-archive/generation" "$store/current/"
    local kept='[.choices, .build.defines, .build.key, .facts.llvm, .facts.distro]'
    json "$kept" "$(jq -c "$kept" "$tests/stored/1/clsetup-archive/generation/receipt.json")" "$store/current/receipt.json"
}
