/* Versions, conditions and expansion, each against a model that works on numbers. */
#include "base/version.h"
#include "random.h"
#include "recipe/condition.h"
#include "unit.h"

enum {
    ROUNDS = 5000,
    PARTS = 4,
    BASE = 1000,
};

struct version {
    const char *text;
    int parts;
    long number; /* its parts as the digits of one number */
};

static struct version random_version(void)
{
    static const int values[] = {0, 1, 2, 9, 10, 100};
    struct version version = {.parts = 1 + random_below(PARTS)};
    strv parts = {0};
    for (int i = 0; i < PARTS; i++) {
        const int part = i < version.parts ? values[random_below(COUNT(values))] : 0;
        version.number = version.number * BASE + part;
        if (i < version.parts)
            PUSH(parts, str_fmt("%0*d", 1 + random_below(2), part));
    }
    version.text = strv_join(parts, ".");
    return version;
}

static int sign(long number)
{
    return (number > 0) - (number < 0);
}

/* Makes up a bound, and says whether `version` meets it. */
static bool random_bound(struct version version, const char **text)
{
    static const struct {
        const char *name;
        bool holds[3]; /* below, at and above */
    } relations[] = {{"==", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<", {1, 0, 0}},
                     {"<=", {1, 1, 0}}, {">", {0, 0, 1}},  {">=", {0, 1, 1}}};
    const struct version bound = random_version();
    const int relation = random_below(COUNT(relations));
    long unit = 1;
    for (int i = bound.parts; i < PARTS; i++)
        unit *= BASE;
    *text = str_fmt("%s%*s%s", relations[relation].name, random_below(3), "", bound.text);
    return relations[relation].holds[1 + sign(version.number / unit - bound.number / unit)];
}

TEST(versions_are_ordered_as_their_numbers_are)
{
    random_start();
    for (int round = 0; round < ROUNDS; round++) {
        const struct version a = random_version();
        const struct version b = random_version();
        if (sign(version_compare(a.text, b.text)) != sign(a.number - b.number))
            fail_msg("%s and %s", a.text, b.text);
    }
}

TEST(a_range_holds_where_each_of_its_bounds_does)
{
    random_start();
    for (int round = 0; round < ROUNDS; round++) {
        const struct version version = random_version();
        strv bounds = {0};
        bool holds = true;
        for (int left = 1 + random_below(3); left; left--) {
            const char *bound = NULL;
            holds &= random_bound(version, &bound);
            PUSH(bounds, bound);
        }
        const char *range = strv_join(bounds, random_below(2) ? "," : " , ");
        if (!version_range_valid(range) || version_in_range(version.text, range) != holds)
            fail_msg("%s in %s", version.text, range);
    }
}

static bool random_test(struct version llvm, const char **text)
{
    const char *bound = NULL;
    const bool holds = random_bound(llvm, &bound);
    const bool equal = random_below(2);
    const char *family = random_word("ubuntu debian arch");
    switch (random_below(3)) {
    case 0:
        *text = str_fmt("%s%*s%s", random_word("llvm.version LLVM.Version"), random_below(2), "",
                        bound);
        return holds;
    case 1:
        *text = str_fmt("cuda.version %s", bound);
        return false;
    default:
        *text = str_fmt("distro.family %s %s", equal ? "==" : "!=", family);
        return equal != str_eq(family, "arch");
    }
}

TEST(a_condition_is_an_or_of_ands)
{
    random_start();
    for (int round = 0; round < ROUNDS; round++) {
        const struct version llvm = random_version();
        var_list vars = {0};
        vars_add(&vars, "distro.family", "ubuntu");
        vars_add(&vars, "llvm.version", llvm.text);
        vars_add(&vars, "distro.family", "debian");
        strv alternatives = {0};
        bool any = false;
        for (int ors = 1 + random_below(3); ors; ors--) {
            strv tests = {0};
            bool all = true;
            for (int ands = 1 + random_below(3); ands; ands--) {
                const char *test = NULL;
                all &= random_test(llvm, &test);
                PUSH(tests, test);
            }
            any |= all;
            PUSH(alternatives, strv_join(tests, " and "));
        }
        const char *condition = strv_join(alternatives, "\tor  ");
        if (!condition_check(condition, &(struct error){0}) ||
            conditions_hold(STRV(condition), vars) != any)
            fail_msg("with LLVM %s: %s", llvm.text, condition);
    }
}

TEST(expansion_replaces_each_fact_once_and_keeps_all_else)
{
    random_start();
    const char *odd = "a $ $$ $a } a{ %s \\1 é ' $(id) $work";
    for (int round = 0; round < ROUNDS; round++) {
        var_list vars = {0};
        vars_add(&vars, "work", random_word("${work} ${llvm.config} ${ /w"));
        vars_add(&vars, "llvm.config", random_word(odd));
        const char *text = "";
        const char *expected = "";
        for (int left = random_below(8); left; left--) {
            const char *name = random_below(2) ? random_word("work llvm.config") : NULL;
            const char *plain = random_word(odd);
            text = name ? str_fmt("%s${%s}", text, name) : str_fmt("%s%s", text, plain);
            expected = str_fmt("%s%s", expected, name ? vars_get(vars, name) : plain);
        }
        assert_true(template_check(text, &(struct error){0}));
        assert_string_equal(template_expand(text, vars, NULL), expected);
    }
}
