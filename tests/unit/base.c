#include "base/env.h"
#include "base/fs.h"
#include "base/journal.h"
#include "base/sha256.h"
#include "base/version.h"
#include "unit.h"

#include <stdlib.h>

TEST(versions_compare_by_number)
{
    assert_true(version_compare("12.10", "12.9") > 0);
    assert_true(version_compare("9", "10") < 0);
    assert_int_equal(version_compare("7", "7.0.0"), 0);
    assert_int_equal(version_compare("19.0.0git", "19"), 0);
    assert_string_equal(version_find("cmake3 version 3.25.1-rc"), "3.25.1");
}

TEST(a_bound_covers_all_that_it_starts)
{
    assert_true(version_in_range("18.1.3", ">=14, <=18"));
    assert_true(version_in_range("18.1.3", "18"));
    assert_false(version_in_range("18.1.3", ">18"));
    assert_false(version_in_range("21.1.0", ">=18, <23, !=21"));
    assert_false(version_in_range("1.8", "18"));
    const strv bad = STRV("", ",", ">=", "=>14", "14-18", "1..2", ">=14 <19");
    FOR_EACH (range, bad)
        assert_false(version_range_valid(*range));
}

TEST(a_shell_reads_quoted_words_back)
{
    const strv words = STRV("plain", "two words", "it's", "$(id) `id` \\ \" *", "~", "a;b");
    const char *script = str_fmt("printf '%%s|' %s", strv_command(words));
    assert_string_equal(proc_output(STRV("sh", "-c", script)),
                        str_fmt("%s|", strv_join(words, "|")));
}

TEST(one_good_line_does_not_make_a_text_match)
{
    assert_int_equal(str_match("../..\nabc", "^[a-f]+$").count, 0);
    assert_list(str_match_line("../..\nabc\ndef", "^[a-f]+$"), "abc");
    assert_list(str_match_line("CPU: abc\ndef", "CPU: [^ ]+"), "CPU: abc");
}

TEST(a_number_is_one_to_fifteen_digits)
{
    long number = 0;
    assert_true(str_to_long("999999999999999", &number));
    assert_int_equal(number, 999999999999999);
    const strv bad = STRV("", "1000000000000000", "-1", "+1", " 1", "1 ", "1\n", "1.0");
    FOR_EACH (text, bad)
        assert_false(str_to_long(*text, &number));
    assert_false(str_to_long(NULL, &number));
}

TEST(paths)
{
    assert_string_equal(path_absolute("/a//./b/"), "/a/b");
    assert_true(path_stays_inside("a/..b/c"));
    assert_false(path_stays_inside("a/../../c"));
    assert_false(path_stays_inside("/a"));
}

TEST(sha256_of_a_text_and_a_file)
{
    const char *abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const char *dir = unit_dir();
    unit_file(dir, "abc", "abc");
    assert_string_equal(sha256_text("abc"), abc);
    assert_string_equal(sha256_file(path_join(dir, "abc")), abc);
    assert_null(sha256_file(dir));
}

TEST(a_child_reports_its_streams_and_its_end)
{
    struct proc_result result =
        proc_run(&(struct proc){.argv = STRV("sh", "-c", "echo a; echo b >&2; printf c; exit 3")});
    assert_int_equal(result.status, 3);
    assert_list(result.out, "a|c");
    assert_int_equal(result.lines.count, 3);
    result = proc_run(&(struct proc){.argv = STRV("sh", "-c", "kill -KILL $$")});
    assert_has(result.outcome, "crashed");
    result = proc_run(&(struct proc){.argv = STRV("no-such-program")});
    assert_has(result.outcome, "could not be started");
}

TEST(a_child_that_hangs_is_stopped_even_if_it_ignores_the_signal)
{
    const struct proc_result result = proc_run(
        &(struct proc){.argv = STRV("sh", "-c", "trap '' TERM; sleep 600"), .timeout_s = 1});
    assert_false(result.ok);
    assert_string_equal(result.outcome, "gave no answer in 1 s");
}

TEST(children_get_a_clean_environment)
{
    const char *path = str_dup(env_value("PATH"));
    const strv dropped = STRV("POCL_DEVICES", "OCL_ICD_FILENAMES", "CXXFLAGS", "CMAKE_PREFIX_PATH",
                              "OPENCL_LAYERS", "OPENCL_LAYER_PATH", "LANGUAGE");
    FOR_EACH (name, dropped)
        setenv(*name, "x", 1);
    setenv("CUDA_VISIBLE_DEVICES", "1", 1);
    setenv("PATH", "/own/bin:/mnt/c/Program Files/bin:.:/mnt/data/bin", 1);
    const strv env = env_clean();
    setenv("PATH", path, 1);
    FOR_EACH (name, dropped)
        assert_null(env_get(env, *name));
    assert_string_equal(env_get(env, "CUDA_VISIBLE_DEVICES"), "1");
    assert_true(str_starts(env_get(env, "PATH"), "/own/bin:/mnt/data/bin:/usr/"));
}

TEST(the_lines_that_matter_start_at_the_first_error)
{
    strv lines = {0};
    for (int i = 0; i < 100; i++)
        PUSH(lines, str_fmt("line %d", i));
    assert_string_equal(lines_that_matter(lines).items[11], "line 99");
    lines.items[40] = "a.c:1: error: no";
    assert_string_equal(lines_that_matter(lines).items[0], "a.c:1: error: no");
}
