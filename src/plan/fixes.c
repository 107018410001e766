#include "plan/fixes.h"

#include "base/version.h"
#include "plan/solver.h"

/* The number is left out, as it shifts when a series grows. */
static bool is_patch(const char *file, const char *name)
{
    const strv found = str_match(file, "^([0-9]+-)?(.*)\\.patch$");
    return found.count && str_eq(found.items[2], name);
}

static bool among(build_files files, const char *patch)
{
    FOR_EACH (file, files)
        if (is_patch(file->name, patch))
            return true;
    return false;
}

static bool recipe_applies(const struct pocl_recipe *recipe, const char *patch, var_list vars)
{
    FOR_EACH (file, recipe->series)
        if (is_patch(file->name, patch))
            return true;
    FOR_EACH (rule, recipe->patches)
        if (is_patch(rule->file.name, patch) && conditions_hold(rule->rule.when, vars))
            return true;
    return false;
}

static var_list generation_vars(const struct receipt *receipt, const struct facts *facts,
                                strv devices)
{
    var_list vars = facts_vars(facts);
    FOR_EACH (device, devices)
        vars_add(&vars, "device", *device);
    choices_add_vars(&receipt->choices, &vars);
    return vars;
}

/* The one that an install takes, and then those that it replaces. */
static pocl_recipes recipes_of(const struct recipes *recipes, const char *release)
{
    const pocl_recipes lists[] = {recipes->pocl, recipes->replaced};
    pocl_recipes found = {0};
    for (size_t i = 0; i < COUNT(lists); i++)
        FOR_EACH (recipe, lists[i])
            if (str_eq(recipe->version, release))
                PUSH(found, *recipe);
    return found;
}

/* A release that is shipped untested has no fixes, and is held against the newest that has. */
static const char *release_to_compare(const struct recipes *recipes, const char *release)
{
    const pocl_recipes own = recipes_of(recipes, release);
    bool untested = false;
    FOR_EACH (recipe, own)
        untested = untested || recipe->on_request;
    if (!untested || own.items->fixes.count)
        return release;
    const char *newest = NULL;
    FOR_EACH (recipe, recipes->pocl)
        if (recipe->fixes.count && (!newest || version_compare(recipe->version, newest) > 0))
            newest = recipe->version;
    return newest ?: release;
}

struct shortfall shortfall_of(const struct receipt *receipt, const struct recipes *recipes,
                              const struct facts *facts)
{
    const struct build *build = &receipt->build;
    const char *release = release_to_compare(recipes, receipt->choices.pocl.version);
    struct shortfall shortfall = {
        .release = release,
        .other_release = !str_eq(release, receipt->choices.pocl.version),
    };
    const var_list vars = generation_vars(receipt, facts, build->devices);
    const pocl_recipes sources = recipes_of(recipes, release);
    FOR_EACH (recipe, sources) {
        FOR_EACH (fix, recipe->fixes) {
            if (among(build->series, fix->patch) || among(build->patches, fix->patch) ||
                !conditions_hold(fix->rule.when, vars) || !recipe_applies(recipe, fix->patch, vars))
                continue;
            const struct fix lacking = {*fix->rule.label ? fix->rule.label : fix->patch,
                                        fix->wrong};
            if (!fixes_have(shortfall.fixes, lacking.name))
                PUSH(shortfall.fixes, lacking);
            shortfall.overridden |= !recipe_applies(sources.items, fix->patch, vars);
            FOR_EACH (device, build->devices) {
                if (!conditions_hold(fix->rule.when,
                                     generation_vars(receipt, facts, STRV(*device))))
                    continue;
                if (fix->fails_maths)
                    strv_add_new(&shortfall.maths_fails_on, *device);
                if (fix->fails_runtime)
                    strv_add_new(&shortfall.runtime_fails_on, *device);
            }
        }
    }
    return shortfall;
}
