# shellcheck shell=bash disable=SC2154,SC2034  # shares variables with helpers.bash and the tests
# A recipe that installs in a second: the fake ICD, by a real CMake and CTest.

checksum() {
    sha256sum <"$1" | cut -c1-64
}

tiny() {
    store=$tmp/store vendors=$tmp/vendors
    mkdir -p "$tmp/recipes" "$tmp/mirror"
    cp -r "$tests/fakes/tiny" "$tmp/tiny-0.1"
    cp "$build/fakes/libtiny.so" "$tmp/tiny-0.1"
    tar -C "$tmp" -czf "$tmp/mirror/tiny.tar.gz" tiny-0.1
    root='' machine_llvm 16.0.0 "$tmp/llvm"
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

# Changes the recipe, so that the next install makes a new generation.
another_build() {
    recipe '[cmake]' "define = LINE=$(wc -l <"$tmp/recipes/tiny.ini")"
}

# installs STATUS [OPTION...]
installs() {
    exits "$1" install --yes "${choose[@]}" "${where[@]}" "${@:2}"
}

nothing_registered() {
    [[ ! -e $store/current && ! -L $vendors/clsetup-pocl.icd && ! -e $store/gen/1 ]] ||
        complain "something was registered"
}

# Two GPUs and a toolkit, for the cuda device.
tiny_gpus() {
    root='' machine_driver "$tmp/driver" 'cuda 12080; gpu 8 9 First; gpu 8 6 Second'
    root='' machine_toolkit "$tmp/cuda" 12080
    export LD_LIBRARY_PATH=$tmp/driver TINY_DEVICES='gpu gpu'
    choose+=(--set devices=cuda --set "cuda=$tmp/cuda")
}

neighbour() {
    mkdir -p "$vendors"
    cp "$build/fakes/libneighbour.so" "$tmp"
    echo "$tmp/libneighbour.so" >"$vendors/neighbour.icd"
}
