#!/usr/bin/env bats
# A recipe's series of patches, and recipes that have none. tests/e2e/series.bash has the real one.
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# change FILE OLD NEW [CONTEXT]: a patch of the line OLD, which follows the line CONTEXT.
change() {
    printf 'Symptom: it says %s.\n\n--- a/%s\n+++ b/%s\n' "$2" "$1" "$1"
    if (($# > 3)); then printf '@@ -1,2 +1,2 @@\n %s\n' "$4"; else echo '@@ -1 +1 @@'; fi
    printf -- '-%s\n+%s\n' "$2" "$3"
}

# Leaves a README of two lines in the tarball, and no patch in the recipe.
tiny_series() {
    tiny
    printf 'heading\nas released\n' >tiny-0.1/README
    tar -czf mirror/tiny.tar.gz tiny-0.1
    trust_tarball
    sed -i '/^\[patch\]/,+1d' recipes/tiny.ini
    mkdir -p 'recipes/my series'
    recipe '[series]' 'folder = my series'
}

@test "a series adds its files and applies in order, before the other patches" {
    tiny_series
    mkdir -p 'recipes/my series/source/new/deep'
    change README first second heading | sed 's/$/\r/' >'recipes/my series/010-later.patch'
    change README 'as released' first heading >'recipes/my series/002-earlier.patch'
    echo ours >'recipes/my series/source/new/deep/file.patch'
    echo notes >'recipes/my series/README.md'
    change new/deep/file.patch ours yours >recipes/tiny.patch
    recipe '[patch]' 'file = tiny.patch'
    installs 0
    [[ $(cat "$store/current/share/README") == $'heading\nsecond' ]]
    [[ $(cat "$HOME"/.local/state/clsetup/work/*/source/new/deep/file.patch) == yours ]]

    # A change to a source file is another build, and the generation has all that builds it again.
    echo ours >'recipes/my series/source/more'
    installs 0
    active 2
    rm -r recipes "$HOME/.local/state/clsetup/work"
    exits 0 verify "${where[@]}"
    [[ $(cat "$HOME"/.local/state/clsetup/work/*/source/{more,README}) == $'ours\nheading\nsecond' ]]
}

@test "a patch of a series gets no fuzz, and any other still does" {
    tiny_series
    change README 'as released' patched 'another heading' >'recipes/my series/001-loose.patch'
    installs 1
    has "does not fit this source"
    mv 'recipes/my series/001-loose.patch' recipes/tiny.patch
    sed -i '/^\[series\]/,$d' recipes/tiny.ini
    recipe '[patch]' 'file = tiny.patch'
    installs 0
    [[ $(cat "$store/current/share/README") == $'heading\npatched' ]]
}

@test "a series that is missing, empty, a file or a loop is refused with its line" {
    tiny_series
    local line
    line=$(wc -l <recipes/tiny.ini)
    installs 2
    has "tiny.ini:$line: 'my series' is not a folder with files in it"
    ln -s . 'recipes/my series/a'
    ln -s . 'recipes/my series/b'
    installs 2
    has "tiny.ini:$line: "
    rm -r 'recipes/my series'
    installs 2
    has "tiny.ini:$line: there is no file 'my series'"
    touch 'recipes/my series'
    installs 2
    has "is not a folder with files in it"
}

@test "a copy of format 1's recipe gets the patches that it names, as they were, and a warning" {
    machine ubuntu-26.04-rtx5080
    exits 0 plan --sysroot "$root" --recipes "$tests/stored/1/recipes" --json
    json '[.steps[] | select(.kind == "patch").commands[][-1] | sub(".*/"; "") | rtrimstr(".patch")] | join(" ")' \
        "own-llvm-option quick-build lazy-libraries cuda-13 own-libdevice one-kernel-library missing-builtins wide-fill global-offset sub-buffer keep-noinline gpu-code quoted-test-folder"
    lacks --fuzz
    has "lacks fixes that the built-in one has"
    (cd "$tests/../recipes/retired/pocl" && sha256sum --quiet -c "$tests/stored/1/recipes/SHA256SUMS")
}

@test "each shipped patch begins with its symptom, its cause and its test" {
    local patch
    for patch in "$tests"/../recipes/pocl/*/*.patch; do
        [[ $(sed -nE '/^--- /q; s/^(Symptom|Cause|Test): .*/\1/p' "$patch" | xargs) == 'Symptom Cause Test' ]] ||
            complain "$patch lacks one of them"
    done
}
