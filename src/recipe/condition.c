#include "recipe/condition.h"

#include "base/version.h"

#include <string.h>

struct test {
    const char *fact, *relation, *value;
    bool starts_alternative; /* it follows an "or" */
};
typedef VEC(struct test) test_list;

static bool parse(const char *condition, test_list *tests, struct error *err)
{
    const char *pattern = "^[ \t]*([A-Za-z_.]+)[ \t]*([<>=!]+)[ \t]*([^ \t<>=!]+)"
                          "([ \t]+(and|or)[ \t]+|[ \t]*$)";
    const char *joint = "";
    for (const char *rest = condition; !tests->count || *joint;) {
        const strv found = str_match(rest, pattern);
        if (!found.count || !version_is_operator(found.items[2]))
            return FAIL(err, ERROR_INPUT,
                        "Write FACT OP VALUE with one of == != < <= > >=, and join tests with "
                        "'and' or 'or'.",
                        "'%s' is not a condition", condition);
        PUSH(*tests, {str_lower(found.items[1]), found.items[2], str_unquote(found.items[3]),
                      str_eq(joint, "or")});
        joint = found.items[5];
        rest += strlen(found.items[0]);
    }
    return true;
}

static bool is_equality(const struct test *test)
{
    return str_eq(test->relation, "==") || str_eq(test->relation, "!=");
}

bool condition_check(const char *condition, struct error *err)
{
    test_list tests = {0};
    if (!parse(condition, &tests, err))
        return false;
    FOR_EACH (test, tests) {
        if (!vars_check(test->fact, is_equality(test) ? test->value : NULL, err))
            return false;
        if (!is_equality(test) && !version_valid(test->value))
            return FAIL(err, ERROR_INPUT, "Compare words with == or !=.",
                        "%s needs a version or a number, not '%s'", test->relation, test->value);
    }
    return true;
}

static unsigned facts_known_in(const char *file, const char *section)
{
    enum {
        ASKED = FACTS_MACHINE | FACTS_REQUEST,
        UNSOLVED = ASKED | FACTS_DEVICE,
    };
    static const struct {
        const char *file, *section;
        unsigned groups;
    } scopes[] = {
        {"application", "run", FACTS_OPENCL | FACTS_COMMAND},
        {"application", "*", FACTS_MACHINE | FACTS_OPENCL},
        {"profile", "default", ASKED},
        {"profile", "refuse", UNSOLVED},
        {"recipe", "distro", UNSOLVED},
        {"recipe", "llvm", UNSOLVED},
        {"recipe", "fix", FACTS_MACHINE | FACTS_DEVICE | FACTS_VERSIONS},
        {"recipe", "known-failure", FACTS_MACHINE},
    };
    for (size_t i = 0; i < COUNT(scopes); i++)
        if (str_eq(file, scopes[i].file) && str_glob(section, scopes[i].section))
            return scopes[i].groups;
    return UNSOLVED | FACTS_VERSIONS | FACTS_BUILD;
}

const char *condition_absent_fact(const char *condition, const char *file, const char *section)
{
    test_list tests = {0};
    parse(condition, &tests, &(struct error){0});
    FOR_EACH (test, tests)
        if (!(vars_group(test->fact) & facts_known_in(file, section)))
            return test->fact;
    return NULL;
}

static bool value_passes(const struct test *test, const char *value)
{
    if (version_valid(value) && version_valid(test->value))
        return version_test(value, test->relation, test->value);
    return is_equality(test) && str_eq(value, test->value) == str_eq(test->relation, "==");
}

static bool test_holds(const struct test *test, var_list vars)
{
    size_t values = 0;
    size_t passed = 0;
    FOR_EACH (var, vars) {
        if (str_eq(var->name, test->fact)) {
            values++;
            passed += value_passes(test, var->value);
        }
    }
    return passed && (passed == values || !str_eq(test->relation, "!="));
}

static bool condition_holds(const char *condition, var_list vars)
{
    test_list tests = {0};
    struct error ignored = {0};
    bool holds = parse(condition, &tests, &ignored);
    FOR_EACH (test, tests) {
        if (test->starts_alternative && holds)
            return true;
        holds = (holds || test->starts_alternative) && test_holds(test, vars);
    }
    return holds;
}

bool conditions_hold(strv conditions, var_list vars)
{
    FOR_EACH (condition, conditions)
        if (!condition_holds(*condition, vars))
            return false;
    return true;
}
