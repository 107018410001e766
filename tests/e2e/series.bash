# shellcheck shell=bash disable=SC2154  # $scratch and $checkout are namespace.bash's
# The shipped patches and tools/series, on PoCL's real tarball. tests/e2e/fake-gpu.sh calls these.

# series_round_trip TARBALL SOURCE: SOURCE is what an install has made of that tarball.
series_round_trip() {
    local copy=$scratch/copy tree="$scratch/my tree" said status=0
    local git=(git -C "$tree" -c user.name=user -c user.email=user@localhost)
    mkdir "$copy"
    cp -r "$checkout"/{recipes,tools} "$copy"
    "$copy/tools/series" tree 6.0 "$tree" "$1"
    diff -r --exclude=.git "$tree" "$2" || fail "that tree is not the one that an install builds"
    "$copy/tools/series" save "$tree"
    diff -r "$checkout/recipes" "$copy/recipes" || fail "the series is not as tools/series writes it"

    echo 'int mine;' >"$tree/lib/CL/mine.c"
    echo '# mine' >>"$tree/CMakeLists.txt"
    "${git[@]}" add --all
    "${git[@]}" commit -qm mine
    said=$("$copy/tools/series" save "$tree" 2>&1) || status=$?
    [[ $status == 2 && $said == *Symptom:* ]] || fail "a patch without a heading was saved: $said"
    diff -r "$checkout/recipes" "$copy/recipes" || fail "a save that failed has changed the series"
    "${git[@]}" commit -q --amend -m mine -m 'Symptom: a.' -m 'Cause: b.' -m 'Test: c.'
    "$copy/tools/series" save "$tree"
    expect '^int mine;$' cat "$copy/recipes/pocl/6.0/source/lib/CL/mine.c"
    expect '^\+# mine$' cat "$copy"/recipes/pocl/6.0/*-mine.patch
    ! grep -qF mine.c "$copy"/recipes/pocl/6.0/*.patch || fail "a new file is in a patch"
}

# old_recipe_applies OPTION...: a copy of format 1's recipe comes through its patches. Configuring
# is made to fail, which saves the build.
old_recipe_applies() {
    cp -r "$checkout/tests/stored/1/recipes" "$scratch/old"
    printf '%s\n' '[cmake]' 'define = CMAKE_C_COMPILER=absent' >>"$scratch/old/pocl-6.0.ini"
    sed -i 's/^llvm = >=14, <19/llvm = >=14/' "$scratch/old/pocl-6.0.ini"
    refused '^error: configuring PoCL failed' clsetup install --yes --quiet --recipes "$scratch/old" "$@"
}
