/* Chooses PoCL, LLVM and the toolkit together. */
#include "plan/solver.h"

#include "base/version.h"

enum trust {
    UNTESTED_RELEASE,
    UNTESTED_PAIR,
    TESTED_PAIR,
};

static enum trust trust_in(const struct solution *solution)
{
    const strv tested = solution->recipe->tested_llvm;
    FOR_EACH (version, tested)
        if (version_test(solution->llvm.llvm.version, "==", *version))
            return TESTED_PAIR;
    return tested.count ? UNTESTED_PAIR : UNTESTED_RELEASE;
}

/* Higher for an LLVM that comes earlier in the recipe's `prefer`; 0 for one that is not in it. */
static int preference_for(const struct solution *solution)
{
    const strv preferred = solution->recipe->preferred_llvm;
    for (size_t i = 0; i < preferred.count; i++)
        if (version_test(solution->llvm.llvm.version, "==", preferred.items[i]))
            return (int)(preferred.count - i);
    return 0;
}

static bool is_better(const struct solution *a, const struct solution *b)
{
    if (!b->recipe)
        return true;
    /* The first that differs decides. */
    const int orders[] = {
        (int)trust_in(a) - (int)trust_in(b),
        !a->llvm.packages.count - !b->llvm.packages.count,
        version_compare(a->recipe->version, b->recipe->version),
        preference_for(a) - preference_for(b),
        version_compare(a->llvm.llvm.version, b->llvm.llvm.version),
    };
    for (size_t i = 0; i < COUNT(orders); i++)
        if (orders[i])
            return orders[i] > 0;
    return false;
}

static var_list solution_vars(const struct solver *solver, const struct solution *solution)
{
    const struct llvm *llvm = &solution->llvm.llvm;
    const struct toolkit *toolkit = &solution->cuda.toolkit;
    var_list vars = vars_copy(solver->vars);
    vars_add(&vars, "work", WORK_MARK);
    vars_add(&vars, "pocl.version", solution->recipe->version);
    vars_add(&vars, "llvm.version", llvm->version);
    vars_add(&vars, "llvm.major", version_major(llvm->version));
    vars_add(&vars, "llvm.config", llvm->config);
    vars_add(&vars, "llvm.libdir", llvm->libdir);
    vars_add(&vars, "llvm.host_cpu", llvm->host_cpu);
    vars_add(&vars, "cuda.version", toolkit->version);
    vars_add(&vars, "cuda.root", toolkit->root);
    vars_add(&vars, "cuda.libdevice", toolkit->libdevice);
    /* The stub first: the build then stays the same when the driver changes. */
    if (toolkit->version)
        vars_add(&vars, "cuda.libcuda", toolkit->stub ?: solver->facts->driver.library);
    return vars;
}

/* The best way to build one release. `progress` tells how far it came before it failed. */
static bool solve_release(const struct solver *solver, const struct pocl_recipe *recipe,
                          llvm_options llvms, struct solution *best, int *progress,
                          struct error *err)
{
    FOR_EACH (llvm, llvms) {
        const struct solution candidate = {.recipe = recipe, .llvm = *llvm};
        if (version_in_range(llvm->llvm.version, recipe->llvm_range) && is_better(&candidate, best))
            *best = candidate;
    }
    if (!best->recipe)
        return FAIL(err, ERROR_UNFIT,
                    "Install an LLVM in that range, with Clang and their development "
                    "files. --set llvm=PATH names an llvm-config in an unusual place.",
                    "no LLVM fits");
    ++*progress;
    if (strv_has(solver->devices, "cuda") && !choose_toolkit(solver, recipe, &best->cuda, err))
        return false;
    best->vars = solution_vars(solver, best);
    best->packages = strv_concat(best->llvm.packages, (strv){0});
    return remedy_needs(solver, recipe->needs, best->vars, &best->packages, err) &&
           source_reachable(solver, &recipe->source, err);
}

static void explain(const struct solver *solver, struct solution *solution)
{
    const struct pocl_recipe *recipe = solution->recipe;
    const struct llvm *llvm = &solution->llvm.llvm;
    const char *major = version_major(llvm->version);
    const bool installed = !solution->llvm.packages.count;
    const char *const reasons[] = {
        [TESTED_PAIR] = str_fmt("it is tested with LLVM %s", major),
        [UNTESTED_PAIR] = str_fmt("it is a tested release, though untested with LLVM %s", major),
        [UNTESTED_RELEASE] = "no tested release fits; this one is untested",
    };
    const enum trust trust = trust_in(solution);
    solution->choices.pocl = (struct choice){
        .version = recipe->version,
        .why = solver->settings.pocl && trust == UNTESTED_RELEASE
                   ? "it was asked for; it is untested"
                   : reasons[trust],
    };
    solution->choices.llvm = (struct choice){
        .version = llvm->version,
        .path = installed ? llvm->config : NULL,
        .why = str_fmt("%s%s, and %s", solver->settings.llvm ? "it was asked for, " : "",
                       installed ? "it is installed"
                                 : str_fmt("%s can install it", solver->distro->manager),
                       trust == TESTED_PAIR ? str_fmt("it is tested with PoCL %s", recipe->version)
                                            : str_fmt("PoCL %s takes LLVM %s", recipe->version,
                                                      recipe->llvm_range ?: "of any version")),
    };
    solution->choices.cuda = (struct choice){
        .version = solution->cuda.toolkit.version,
        .path = solution->cuda.recipe ? NULL : solution->cuda.toolkit.root,
        .why = solution->cuda.why,
    };
    if (trust != TESTED_PAIR)
        PUSH(solution->warnings,
             str_fmt("PoCL %s with LLVM %s is untested: the build or its checks may fail",
                     recipe->version, major));
}

bool solve(const struct solver *solver, struct solution *solution, struct error *err)
{
    strv llvm_reasons = {0};
    const llvm_options llvms = find_llvms(solver, &llvm_reasons);
    strv known = {0};
    strv refusals = {0};
    int furthest = -1;
    FOR_EACH (recipe, solver->request->catalog->recipes.pocl) {
        PUSH(known, recipe->version);
        if (!version_in_range(recipe->version, solver->settings.pocl) ||
            (recipe->on_request && !solver->settings.pocl))
            continue;
        struct solution candidate = {0};
        struct error problem = {0};
        int progress = 0;
        if (solve_release(solver, recipe, llvms, &candidate, &progress, &problem)) {
            if (is_better(&candidate, solution))
                *solution = candidate;
            continue;
        }
        if (!progress)
            PUSH(refusals, str_fmt("PoCL %s needs LLVM %s", recipe->version,
                                   recipe->llvm_range ?: "of any version"));
        if (progress > furthest) {
            furthest = progress;
            *err = problem;
        }
    }
    if (solution->recipe) {
        *err = (struct error){0};
        explain(solver, solution);
        return true;
    }
    if (furthest < 0)
        return FAIL(err, ERROR_INPUT, str_fmt("There are recipes for %s.", strv_join(known, ", ")),
                    "there is no recipe for PoCL %s", solver->settings.pocl);
    if (furthest == 0)
        err->details = strv_concat(refusals, llvm_reasons);
    return false;
}
