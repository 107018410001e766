/* A need is a test; a package is only its remedy. */
#include "base/version.h"
#include "plan/solver.h"

const struct packages_recipe *plan_distro(const struct catalog *catalog, var_list vars)
{
    FOR_EACH (recipe, catalog->recipes.packages)
        if (conditions_hold(recipe->when, vars))
            return recipe;
    return NULL;
}

strv plan_packages(const struct packages_recipe *distro, const char *label, var_list vars)
{
    strv names = {0};
    if (!distro)
        return names;
    FOR_EACH (rule, distro->packages)
        if (str_eq(rule->rule.label, label) && conditions_hold(rule->rule.when, vars))
            FOR_EACH (name, rule->items)
                PUSH(names, template_expand(*name, vars, NULL));
    return names;
}

void add_packages_step(const struct packages_recipe *distro, strv names, struct plan *plan)
{
    if (!distro)
        return;
    const struct manager *manager = manager_find(distro->manager);
    plan->packages = (struct package_request){manager->name, names, distro->forbidden};
    if (!names.count)
        return;
    struct step step = {
        .kind = STEP_PACKAGES,
        .summary = str_fmt("Install with %s: %s", manager->name, strv_join(names, " ")),
        .root = true,
        .locks = true,
    };
    if (manager->refresh)
        PUSH(step.commands, manager_command(manager->refresh, (strv){0}));
    PUSH(step.commands, manager_command(manager->install, names));
    PUSH(plan->steps, step);
}

bool packages_barred(const struct solver *solver)
{
    return solver->request->offline || solver->request->no_packages;
}

strv packages_for(const struct solver *solver, const char *label, var_list vars)
{
    const strv names = plan_packages(packages_barred(solver) ? NULL : solver->distro, label, vars);
    FOR_EACH (name, names)
        if (strv_has(solver->request->unavailable, *name))
            return (strv){0};
    return names;
}

static void add_missing(const struct facts *facts, const char *kind, strv names, const char *range,
                        strv *missing)
{
    FOR_EACH (name, names) {
        const struct tool *found = NULL;
        FOR_EACH (tool, facts->tools)
            if (str_eq(tool->kind, kind) && str_eq(tool->name, *name) && tool->path)
                found = tool;
        /* One that does not tell its version gets the benefit of the doubt. */
        if (!found)
            PUSH(*missing, *name);
        else if (found->version && !version_in_range(found->version, range))
            PUSH(*missing, str_fmt("%s %s (not %s)", *name, range, found->version));
    }
}

static strv missing_parts(const struct facts *facts, const struct need *need)
{
    strv missing = {0};
    add_missing(facts, "program", need->programs, need->version, &missing);
    add_missing(facts, "header", need->headers, NULL, &missing);
    add_missing(facts, "library", need->libraries, NULL, &missing);
    bool registered = !need->icd;
    FOR_EACH (icd, facts->icds)
        registered = registered || (icd->found && str_glob(icd->library, need->icd));
    if (!registered)
        PUSH(missing, str_fmt("an ICD for %s", need->rule.label));
    return missing;
}

const char *why_no_package(const struct solver *solver)
{
    const char *distro = solver->facts->distro.name ?: "this distro";
    if (packages_barred(solver))
        return "--offline installs no package";
    return solver->distro ? str_fmt("%s has no package for that", distro)
                          : str_fmt("clsetup does not know the packages of %s", distro);
}

bool remedy_needs(const struct solver *solver, need_list needs, var_list vars, strv *packages,
                  struct error *err)
{
    strv hopeless = {0};
    strv extras = {0};
    FOR_EACH (need, needs) {
        const strv missing = missing_parts(solver->facts, need);
        if (!missing.count || !conditions_hold(need->rule.when, vars))
            continue;
        const strv names = packages_for(solver, need->rule.label, vars);
        if (!names.count && !need->optional)
            hopeless = strv_concat(hopeless, missing);
        FOR_EACH (name, names)
            strv_add_new(need->optional ? &extras : packages, *name);
    }
    if (packages->count)
        FOR_EACH (name, extras)
            strv_add_new(packages, *name);
    return !hopeless.count ||
           FAIL(err, ERROR_UNFIT, "Install what is missing, then run the command again.",
                "this machine lacks %s, and %s", strv_join(hopeless, ", "), why_no_package(solver));
}
