# tests/run, on jobs that are made for it.
# shellcheck disable=SC2154  # helpers.bash sets $checkout
load helpers

# job NAME STATUS LINE...: a program that prints those lines.
job() {
    printf '%s\n' "${@:3}" >"$1.tap"
    printf '#!/bin/sh\ncat "%s"\nexit %s\n' "$PWD/$1.tap" "$2" >"$1"
    chmod +x "$1"
}

@test "a skip is counted as one, and with NO_SKIP as a failure" {
    printf '@%s\n' 'test one { true; }' 'test two { skip "not here"; }' >some.bats
    job cmocka 0 1..1 'not ok 1 # SKIP three'
    # The bats that runs this test has put its own parts first on PATH.
    run -0 env -i PATH=/usr/local/bin:/usr/bin:/bin "$checkout/tests/run" "$PWD"/{some.bats,cmocka}
    has 'not here'
    [[ ${lines[-1]} == '1 passed, 0 failed, 2 skipped' ]]
    run -1 env -i PATH=/usr/local/bin:/usr/bin:/bin NO_SKIP=1 "$checkout/tests/run" "$PWD"/{some.bats,cmocka}
    [[ ${lines[-1]} == '1 passed, 2 failed, 0 skipped' ]]
}

@test "a job has failed if it says so, dies, stops early or says nothing" {
    job good 0 1..2 'ok 1 a' 'ok 2 b'
    job bad 1 1..2 'not ok 1 c' 'not ok 2 d'
    job dies 1 1..1 'ok 1 e'
    job early 0 1..2 'ok 1 f'
    job silent 0
    run -1 "$checkout/tests/run" "$PWD"/{good,bad,dies,early,silent,absent}
    has 'not ok 2 d'
    [[ ${lines[-1]} == '4 passed, 6 failed, 0 skipped' ]]
}

@test "the output ends with the last lines of each job that failed" {
    job bad 1 1..1 'not ok 1 a' '# '{1..100} '# the cause'
    job good 0 1..1 'ok 1 b' '# '{1..100}
    run -1 "$checkout/tests/run" "$PWD"/{bad,good}
    [[ ${lines[-22]} == "# $PWD/bad failed. Its last lines:" && ${lines[-2]} == '# the cause' ]]
}
