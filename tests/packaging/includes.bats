# tools/check-includes, on a copy of the sources.
# shellcheck disable=SC2154  # helpers.bash sets $checkout
load helpers

# check FILE LINE: with that line added to that file.
check() {
    cp -r "$checkout/src" "$checkout/docs" .
    mkdir -p "$(dirname "$1")"
    echo "$2" >>"$1"
    "$checkout/tools/check-includes" .
}

@test "an include from below is fine, and so is jansson anywhere" {
    check src/plan/new.c '#include "base/str.h"'
    check src/plan/new.c '#include <jansson.h>'
}

@test "an include from above is refused with its line, however it is written" {
    run -1 check src/base/new.c '#include "cli/cli.h"'
    has 'src/base/new.c:1: base/ includes cli/cli.h, which is above it'
    run -1 check src/plan/new.h ' #  include <apply/apply.h>'
    has 'src/plan/new.h:1: plan/ includes apply/apply.h'
    run -1 check src/pkg/new.c '#include "../cli/cli.h"'
    has 'src/pkg/new.c:1: name ../cli/cli.h from src/'
}

@test "a library is refused in another folder, and in a second module" {
    run -1 check src/cli/new.c '#include <curl/curl.h>'
    has 'the table does not give libcurl to cli/'
    run -1 check src/recipe/zz.c '#include <ini.h>'
    has 'src/recipe/zz.c:1: inih is included by src/recipe/'
}

@test "a folder that the table lacks is refused" {
    run -1 check src/extra/new.c 'int x;'
    has 'extra/ is not in the table'
}
