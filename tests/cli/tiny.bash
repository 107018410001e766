# shellcheck shell=bash disable=SC2154,SC2034  # shares variables with helpers.bash and the tests
# A recipe that installs in a second: the fake ICD, by a real CMake and CTest.

checksum() {
    sha256sum <"$1" | cut -c1-64
}

tiny() {
    store=$tmp/opt/clsetup vendors=$tmp/vendors
    mkdir -p "$tmp/recipes" "$tmp/mirror"
    cp -r "$tests/fakes/tiny" "$tmp/tiny-0.1"
    cp "$build/fakes/libtiny.so" "$tmp/tiny-0.1"
    tar -C "$tmp" -czf "$tmp/mirror/tiny.tar.gz" tiny-0.1
    root='' machine_llvm 16.0.0 "$tmp/llvm"
    cp "$build/fakes/libLLVM-tiny.so" "$tmp/llvm/lib"
    export LD_LIBRARY_PATH=$tmp/llvm/lib
    printf -- '--- a/README\n+++ b/README\n@@ -1 +1 @@\n-as released\n+patched\n' >"$tmp/recipes/tiny.patch"
    cat >"$tmp/recipes/tiny.ini" <<EOF
[recipe]
format = 1
name = pocl
version = 0.1

[source]
url = file://$tmp/mirror/tiny.tar.gz
file = tiny.tar.gz
sha256 = $(checksum "$tmp/mirror/tiny.tar.gz")

[build]
generator = Ninja
target = tiny

[cmake]
define = GREETING=\$(touch $tmp/pwned) 'LLVM' \${llvm.major}

[patch]
file = tiny.patch

[install]
library = lib/libtiny.so

[suite]
device = cpu
target = tiny
exclude = other

[suite]
device = cpu
full = yes
target = tiny

[suite]
device = cuda
target = tiny
EOF
    choose=(--recipes "$tmp/recipes" --profile cpu --set pocl=0.1 --set "llvm=$tmp/llvm/bin/llvm-config")
    where=(--prefix "$store" --vendors "$vendors")
}

# Adds lines to the tiny recipe.
recipe() {
    printf '%s\n' "$@" >>"$tmp/recipes/tiny.ini"
}

# Puts the mirror's tarball, as it is now, in the recipe.
trust_tarball() {
    sed -i "s/^sha256 = .*/sha256 = $(checksum "$tmp/mirror/tiny.tar.gz")/" "$tmp/recipes/tiny.ini"
}

# Changes the recipe, so that the next install makes a new generation.
another_build() {
    recipe '[cmake]' "define = LINE=$(wc -l <"$tmp/recipes/tiny.ini")"
}

# installs STATUS [OPTION...]
installs() {
    exits "$1" install --yes "${choose[@]}" "${where[@]}" "${@:2}"
}

# verifies STATUS [OPTION...]
verifies() {
    exits "$1" verify --prefix "$store" "${@:2}"
}

# The check at login has nothing to say.
silent() {
    verifies 0 --if-changed
    [[ -z $output$stderr ]] || complain "it has printed something"
}

nothing_registered() {
    [[ ! -e $store/current && ! -L $vendors/clsetup-pocl.icd && ! -e $store/gen/1 ]] ||
        complain "something was registered"
}

# active N: programs get that generation.
active() {
    [[ $(cat "$vendors/clsetup-pocl.icd") == "$store/gen/$1/lib/libtiny.so" ]] ||
        complain "generation $1 is not the active one"
}

# generations N: installs so many, each another build.
generations() {
    for _ in $(seq "$1"); do
        another_build
        installs 0
    done
}

# Starts an install that writes to the file "out", as $running.
start_install() {
    "${unprivileged[@]}" "$tmp/clsetup" install --yes "${choose[@]}" "${where[@]}" >out 2>&1 3>&- &
    running=$!
}

# ends STATUS: waits for that install. `has` then looks in what it wrote.
ends() {
    local code=0
    wait "$running" || code=$?
    said=$(cat out)
    ((code == $1)) || complain "it exited with $code"
}

# Runs the command that a failed verify --json has named.
repair() {
    local words
    eval "words=($(jq -r .repair <<<"$output"))"
    [[ ${words[0]} == clsetup ]] || complain "the repair is ${words[*]}"
    exits 0 "${words[@]:1}" --yes
}

# Two GPUs and a toolkit, for the cuda device.
tiny_gpus() {
    root='' machine_driver "$tmp/driver" 'cuda 12080; version 572.16; gpu 8 9 First; gpu 8 6 Second'
    root='' machine_toolkit "$tmp/cuda" 12080
    export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$tmp/driver TINY_DEVICES='gpu gpu'
    choose+=(--set devices=cuda --set "cuda=$tmp/cuda")
}

# A recipe for CUDA 12.1, whose two archives are in the mirror.
tiny_archives() {
    local name
    mkdir -p one/lib/stubs two/nvvm
    touch one/lib/stubs/libcuda.so
    echo bitcode >two/nvvm/libdevice.bc
    printf '%s\n' '[recipe]' 'format = 1' 'name = cuda' 'version = 12.1' '[toolkit]' \
        'licence = https://licence.invalid/' "arch = $(uname -m)" 'libdevice = nvvm/libdevice.bc' \
        'stub = lib/stubs/libcuda.so' >recipes/cuda.ini
    for name in one two; do
        tar -cJf mirror/$name.tar.xz $name
        printf '%s\n' '[archive]' "url = https://nvidia.invalid/$name.tar.xz" "file = $name.tar.xz" \
            "sha256 = $(checksum mirror/$name.tar.xz)" >>recipes/cuda.ini
    done
}

neighbour() {
    mkdir -p "$vendors"
    cp "$build/fakes/libneighbour.so" "$tmp"
    echo "$tmp/libneighbour.so" >"$vendors/neighbour.icd"
}
