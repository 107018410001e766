#!/usr/bin/env bats
# Recipes and profiles, as people save them and get them wrong.
# shellcheck disable=SC2030,SC2031  # each test is meant to have its own variables
# shellcheck source=tests/cli/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "a bad recipe is refused with its name, line and cause, before anything changes" {
    tiny
    cp recipes/tiny.ini good.ini
    local line=$(($(wc -l <good.ini) + 2))
    while IFS='|' read -r section entry message; do
        cp good.ini recipes/tiny.ini
        recipe "$section" "$entry"
        installs 2
        has "$tmp/recipes/tiny.ini:$line: $message"
    done <<'EOF'
[cmake]|defne = A=1|[cmake] has no key 'defne'
[cmake]|define = A=${llvm.confg}|unknown fact 'llvm.confg'
[cmake]|when = device = cuda|'device = cuda' is not a condition
[cmake]|when = device == gpu|device is never 'gpu'
[cmake]|define = "A=1 ; B"|the quote is not closed
[cmake]|define =|'define' has no value
[cmake]|just words|this line is no key, section or comment
[patch]|file = absent.patch|there is no file 'absent.patch'
[source]|sha256 = 0|'sha256' is given twice
[requires]|llvm = ~14|'~14' is not a range of versions
[install]|prefix = ../out|'../out' is not a relative path
[recipe]|include = tiny.ini|includes are nested more than 4 deep
EOF
    [[ ! -e $store && -z $(ls -A "$HOME") ]]
}

@test "a profile of one's own gives the same plan however it was saved" {
    machine ubuntu-22.04-rtx4070
    printf '[profile]\nformat = 1\ndevices = cuda\nllvm = 15\ninclude = parts/wsl.ini\n' >own.ini
    machine_plan 0 --profile own.ini
    has "Profile own"
    has "LLVM 15"
    local clean=$output
    printf '\xef\xbb\xbf# %0500d\r\n[Profile]\r\n  FORMAT\xc2\xa0=1 # one\r\n\tDevices = "cuda" ; why\r\n  llvm = 15' 0 >own.ini
    machine_plan 0 --profile own.ini
    [[ $output == "$clean" ]]
    iconv -f UTF-8 -t UTF-16 own.ini >wide.ini
    machine_plan 2 --profile wide.ini
    has "wide.ini is UTF-16"
}

@test "a recipe in the configuration folder replaces the one that is built in" {
    machine ubuntu-22.04-rtx4070
    mkdir -p "$HOME/.config/clsetup/recipes"
    sed 's/^llvm = 14, .*/llvm = 15/' "$tests/../recipes/pocl-6.0.ini" >"$HOME/.config/clsetup/recipes/mine.ini"
    machine_plan 0
    has "it is tested with LLVM 15"
}

@test "an unknown key or section suggests the nearest one" {
    printf '[profile]\nformat = 1\ndevises = cpu\n' >own.ini
    exits 2 plan --profile own.ini
    has "Did you mean 'devices'?"
    printf '[profle]\nformat = 1\n' >own.ini
    exits 2 plan --profile own.ini
    has "Did you mean 'profile'?"
}

@test "the shipped recipes and profiles give the same plan however they are saved" {
    machine ubuntu-22.04-rtx4070
    machine_plan 0 --json
    local clean=$output config=$HOME/.config/clsetup edit
    while read -r edit; do
        rm -rf "$config"
        mkdir -p "$config"
        cp -r "$tests"/../{recipes,profiles} "$config"
        find "$config" -name '*.ini' -exec sed -Ei "$edit" {} +
        run ! diff -rq "$tests/../recipes" "$config/recipes"
        machine_plan 0 --json
        [[ $output == "$clean" ]] || complain "another plan after: $edit"
    done <<EOF
s/\$/\r/
1s/^/\xef\xbb\xbf/
s/^/ \t/; s/\$/  /
s/^[a-z_0-9]+ =|^\[[a-z-]+/\U&/
s/\$/ ; $(printf '%0300d' 0)/; 1,9s/\$/$(printf '%05000d' 0)/
s/^([a-z_0-9]+) = ([^"]*)\$/\1="\2"/
EOF
    find "$config" -name '*.ini' -exec truncate -s -1 {} +
    machine_plan 0 --json
    [[ $output == "$clean" ]]
    for encoding in UTF-16 UTF-16BE; do
        iconv -t $encoding "$tests/../recipes/pocl-6.0.ini" >"$config/recipes/pocl-6.0.ini"
        machine_plan 2
        has "pocl-6.0.ini is UTF-16"
    done
}

@test "a recipe past a limit is refused with that limit" {
    tiny
    cp recipes/tiny.ini good.ini
    mkdir recipes/parts
    yes '# comment' | head -c 600000 >recipes/parts/large.ini
    yes | head -c 12000000 >recipes/parts/large.txt
    for level in 1 2 3; do
        printf '[recipe]\n' >recipes/parts/$level.ini
        yes "include = $((level + 1)).ini" | head -200 >>recipes/parts/$level.ini
    done
    touch recipes/parts/4.ini
    while IFS='|' read -r count text message; do
        cp good.ini recipes/tiny.ini
        yes "$(printf '%b' "$text")" | head -"$count" >>recipes/tiny.ini
        installs 2
        has "$message"
    done <<EOF
200000|# comment|tiny.ini is larger than 1 MiB
2|[cmake]\ndefine = $(printf '%04096d' 0)|the line is longer than 4096 bytes
4|[recipe]\ninclude = parts/large.ini|the file and its includes are larger than 1 MiB
2|[recipe]\ninclude = parts/1.ini|more than 256 files are named
6|[file]\nfile = parts/large.txt|the patches and files are larger than 32 MiB
EOF
    exits 2 plan --profile /dev/zero
    has "/dev/zero is larger than"
}

# cost COPIES: the instructions and bytes of a plan, with so many copies of the shipped recipes.
cost() {
    rm -rf many
    cp -r "$tests/../recipes" many
    for file in many/*.ini; do
        for copy in $(seq "$1"); do
            sed -E "s/^version = [0-9]+\.[0-9]+$/&.$copy/" "$file" >"${file%.ini}-$copy.ini"
        done
        rm "$file"
    done
    valgrind --tool=dhat --dhat-out-file=cost.json -q \
        "$build/clsetup" plan --facts facts.json --recipes many >/dev/null
    jq -r '"\(.te) \([.pps[].gb] | add)"' cost.json
}

@test "at ten times the shipped recipes, work and memory grow no faster than the input" {
    machine ubuntu-22.04-rtx4070
    clsetup detect --sysroot "$root" --json >facts.json
    local one ten more
    read -ra one < <(cost 1)
    read -ra ten < <(cost 10)
    read -ra more < <(cost 19)
    said="instructions and bytes: ${one[*]}; ${ten[*]}; ${more[*]}"
    for i in 0 1; do
        ((ten[i] > one[i] && ten[i] < 10 * one[i])) || complain "more than the input"
        # The second nine copies cost what the first nine did, within 5%.
        ((100 * (more[i] - ten[i]) < 105 * (ten[i] - one[i]))) || complain "not in a line"
    done
}

@test "two files of one folder that define the same thing are both named" {
    tiny
    cp recipes/tiny.ini 'recipes/tiny - Copy.ini'
    another_build
    installs 2
    has "$tmp/recipes/tiny - Copy.ini and $tmp/recipes/tiny.ini both define the recipe of PoCL 0.1"
    printf '%s\n' '[recipe]' 'format = 1' 'name = pocl' 'include = tiny.ini' >'recipes/tiny - Copy.ini'
    installs 0 --dry-run
    mkdir -p "$HOME/.config/clsetup/profiles"
    printf '%s\n' '[profile]' 'format = 1' 'name = own' 'devices = cpu' |
        tee "$HOME"/.config/clsetup/profiles/{'own (1)',own}.ini >/dev/null
    installs 0 --dry-run
    echo 'llvm = 14' >>"$HOME/.config/clsetup/profiles/own.ini"
    installs 2
    has "own (1).ini and $HOME/.config/clsetup/profiles/own.ini both define the profile own"
}

@test "a condition that can never be true in its section is a warning, with its line" {
    tiny
    recipe '[cmake]' 'when = llvm.major == 16' 'define = A=1'
    installs 0 --dry-run
    lacks "never true"
    recipe '[known-failure]' 'test = plain' 'when = wsl.version == 2 and llvm.major == 16'
    local line
    line=$(wc -l <recipes/tiny.ini)
    recipe '[cmake]' 'when = opencl.type == gpu' 'define = B=1'
    printf '%s\n' '[profile]' 'format = 1' 'devices = cpu' '[refuse]' 'when = pocl.version < 1' \
        'message = no' >own.ini
    choose[3]=own.ini
    installs 0 --dry-run
    has "warning: $tmp/recipes/tiny.ini:$line: llvm.major is not known in [known-failure], so a test of it is never true"
    has "opencl.type is not known in [cmake]"
    has "own.ini:5: pocl.version is not known in [refuse]"
}

@test "an option that is given twice is never replaced in silence" {
    tiny
    exits 2 plan --facts one.json --facts two.json
    has "--facts is given twice: $tmp/one.json and $tmp/two.json"
    installs 0 --dry-run --prefix other -j 1 -j 2 --set pocl='<1'
    has "warning: --prefix is given twice: $tmp/other counts, and $store does not"
    has "warning: --jobs is given twice"
    has "warning: --set pocl=<1 counts, and --set pocl=0.1 does not"
    installs 0 --dry-run "${choose[@]}" "${where[@]}"
    lacks "counts"
}
