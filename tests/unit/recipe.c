#include "base/fs.h"
#include "recipe/catalog.h"
#include "recipe/condition.h"
#include "unit.h"

static bool holds(const char *condition)
{
    var_list vars = {0};
    vars_add(&vars, "device", "cuda");
    vars_add(&vars, "device", "cpu");
    vars_add(&vars, "llvm.version", "16.0.6");
    vars_add(&vars, "distro.id", "debian");
    assert_true(condition_check(condition, &(struct error){0}));
    return conditions_hold(STRV(condition), vars);
}

TEST(conditions_compare_versions_and_words)
{
    assert_true(holds("llvm.version==16"));
    assert_true(holds("llvm.version >= 9"));
    assert_false(holds("llvm.version < 16"));
    assert_true(holds("distro.id != arch"));
    assert_false(holds("distro.id > 1"));
}

TEST(a_condition_on_an_absent_fact_is_false)
{
    assert_false(holds("cuda.version >= 0"));
    assert_false(holds("cuda.version != 12"));
}

TEST(a_fact_may_have_several_values)
{
    assert_true(holds("device == cuda and device == cpu"));
    assert_false(holds("device != cpu"));
}

TEST(and_binds_tighter_than_or)
{
    assert_true(holds("distro.id == debian or distro.id == arch and llvm.version == 1"));
    assert_true(holds("distro.id == arch and llvm.version == 1 or device == cpu"));
    assert_false(holds("distro.id == arch and device == cpu or llvm.version == 1"));
}

TEST(bad_conditions_are_refused)
{
    const strv bad = STRV("device", "device === cpu", "device == cpu and", "colour == red",
                          "llvm.version > new", "device == cpu device == cuda");
    FOR_EACH (condition, bad)
        assert_false(condition_check(*condition, &(struct error){0}));
}

TEST(a_value_is_not_expanded_again)
{
    var_list vars = {0};
    vars_add(&vars, "llvm.config", "/odd/${work}");
    vars_add(&vars, "work", "W");
    const char *absent = NULL;
    assert_string_equal(template_expand("$A ${llvm.config} ${work}", vars, &absent),
                        "$A /odd/${work} W");
    assert_null(absent);
    template_expand("${cuda.root}", vars, &absent);
    assert_string_equal(absent, "cuda.root");
    assert_false(template_check("${work", &(struct error){0}));
}

TEST(a_document_keeps_lines_and_repeated_sections)
{
    struct document document;
    assert_true(document_parse("f",
                               "[a]\r\n\r\n  K = 'x y'\r\n  j: 1 ; why\r\n[A two] # note\r\n[a]",
                               &document, &(struct error){0}));
    assert_int_equal(document.sections.count, 3);
    assert_string_equal(document.sections.items[1].label, "two");
    assert_string_equal(document_find(&document, "a", "k")->value, "x y");
    assert_string_equal(document_find(&document, "a", "j")->value, "1");
    assert_int_equal(document_find(&document, "a", "j")->line, 4);
}

TEST(a_comment_needs_a_space_before_it)
{
    struct document document;
    assert_true(document_parse("f", "[a]\nk = A=1;2#3 # why", &document, &(struct error){0}));
    assert_string_equal(document_find(&document, "a", "k")->value, "A=1;2#3");
}

TEST(a_line_that_inih_would_split_is_read_whole_up_to_the_limit)
{
    struct document document;
    struct error err = {0};
    for (int length = 150; length <= 4096; length += length < 250 ? 1 : 641) {
        const char *value = str_fmt("%0*d = b", length - 8, 0);
        assert_true(
            document_parse("f", str_fmt("[a %0300d]\nk = %s\n", 0, value), &document, &err));
        assert_int_equal(document.sections.items[0].entries.count, 1);
        assert_string_equal(document_find(&document, "a", "k")->value, value);
    }
    assert_false(document_parse("f", str_fmt("[a]\nk = %04093d\n", 0), &document, &err));
    assert_has(err.message, "f:2: the line is longer than 4096 bytes");
}

TEST(a_recipe_needs_its_keys_and_a_known_format)
{
    const char *const cases[][2] = {
        {"[recipe]\nname = pocl\nversion = 1", "f:1: [recipe] needs the key 'format'"},
        {"[new]\n[recipe]\nformat = 2", "f:3: this clsetup reads format 1, not '2'"},
        {"[recipe]\nformat = 1\nname = pocl\nversion = 1\n[source]",
         "f:5: [source] needs the key 'url'"},
        {"[recipe]\nformat = 1\nname = pocl\n[sorce]", "f:4: unknown section [sorce]"},
        {"[recipe]\nformat = 1\n[distro]\nmanager = apt", "f:1: [recipe] needs the key 'name'"},
        {"[recipe]\nformat = 1\nname = mesa", "f:3: 'mesa' is not a kind of recipe"},
        {"[recipe]\nname = packages\n[package a]\nname = --force",
         "f:4: '--force' is not a plain name"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct document document;
        struct error err = {0};
        assert_true(document_parse("f", cases[i][0], &document, &err));
        assert_false(recipes_add(NEW(struct recipes), &document, &err));
        assert_string_equal(err.message, cases[i][1]);
    }
}

TEST(each_distro_has_a_package_for_each_need)
{
    struct catalog catalog = {0};
    assert_true(catalog_load(unit_dir(), (strv){0}, &catalog, &(struct error){0}));
    assert_int_equal(catalog.recipes.packages.count, 4);
    FOR_EACH (distro, catalog.recipes.packages) {
        strv labels = {0};
        FOR_EACH (package, distro->packages)
            PUSH(labels, package->rule.label);
        assert_true(strv_has(labels, "llvm"));
        FOR_EACH (pocl, catalog.recipes.pocl)
            FOR_EACH (need, pocl->needs)
                assert_true(strv_has(labels, need->rule.label));
    }
}
