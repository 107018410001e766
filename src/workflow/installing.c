#include "workflow/installing.h"

#include "base/fs.h"
#include "base/version.h"
#include "workflow/execute.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

static const char *choice_list(const struct choices *choices)
{
    return str_fmt("PoCL %s, LLVM %s, CUDA %s", choices->pocl.version ?: "none",
                   version_major(choices->llvm.version) ?: "none", choices->cuda.version ?: "none");
}

/* The plan had to guess at what the packages would bring. */
static bool plan_again(const struct context *context, struct planning *planning, struct error *err)
{
    const char *agreed = choice_list(&planning->plan.choices);
    if (!planning_look(context, planning, err) || !planning_survey(context, planning, err) ||
        !plan_make(&planning->facts, &planning->request, &planning->plan, err))
        return false;
    const struct plan *plan = &planning->plan;
    if (plan->packages.names.count)
        return FAIL(err, ERROR_UNFIT, "'clsetup detect' shows what is missing.",
                    "the packages are installed, but did not bring all that is needed: the plan "
                    "would still install %s",
                    strv_join(plan->packages.names, " "));
    return str_eq(agreed, choice_list(&plan->choices)) ||
           FAIL(err, ERROR_UNFIT, "Run the command again to see the new plan.",
                "with the packages installed, the choice is %s, not %s",
                choice_list(&plan->choices), agreed);
}

static bool execute(struct context *context, struct planning *planning, struct run *run,
                    struct error *err)
{
    const struct plan *plan = &planning->plan;
    if (!journal_open(&context->journal, context->places.logs, "install", err))
        return false;
    planning_print(context->journal.log, planning, true);
    if (!execute_get_root(context, planning, err))
        return false;
    if (plan->packages.names.count) {
        /* The run has root now, whether or not the rest of the plan would ask for it. */
        planning->request.has_root = true;
        if (!apply_steps(run, (step_list){plan->steps.items, 1}, err) ||
            !plan_again(context, planning, err))
            return false;
    }
    if (plan->generation)
        run->verification.rates = planning->survey.last.rates;
    const bool ok = apply_steps(run, plan->steps, err);
    if (plan->generation)
        verdict_record(context, planning, run, ok, err);
    return ok;
}

/* A generation that only replaces damaged files is the same build, with the same faults. */
static struct failure inherited_failure(const struct planning *planning)
{
    const struct generation *old = planning->request.installed.generation;
    const struct plan *plan = &planning->plan;
    const struct import *import = planning->request.import;
    const bool same =
        old && !plan->afresh && str_eq(old->receipt.build.key, plan->build.key) &&
        str_eq(old->receipt.origin.sha256 ?: "", import ? import->receipt.origin.sha256 : "");
    return same ? planning->survey.last.broken : (struct failure){0};
}

/* Saves the proof of the new generation, with the entry that leads to it. Fails if a failure of
 * the one before stands for it too. */
static bool remember(const struct context *context, struct planning *planning,
                     const struct run *run, struct error *err)
{
    const struct failure inherited = inherited_failure(planning);
    const bool checked = run->verification.checks.count;
    if (!(checked || inherited.why) || !planning_survey(context, planning, &(struct error){0}) ||
        planning->request.store.current != run->generation)
        return true;
    planning->survey.last.broken = inherited;
    if (checked)
        verdict_record(context, planning, run, true, err);
    else
        verdict_save(context, planning);
    return verdict_clear(context, planning, err);
}

/* What a failure has left of a new generation. */
static void explain_state(const struct run *run, struct error *err)
{
    const struct store *before = &run->request->store;
    struct store now;
    if (!store_read(before->prefix, &now, &(struct error){0}))
        return;
    const char *state = "Nothing was registered: OpenCL is as it was.";
    if (now.current != before->current && now.current == run->generation)
        state = str_fmt("Generation %ld is in place. The same command does the rest.", now.current);
    else if (now.current != before->current)
        return;
    err->hint = str_fmt("%s\n%s", state, err->hint ?: "");
}

bool installing_run(struct context *context, struct planning *planning, struct run *run,
                    enum verdict *verdict, struct error *err)
{
    const struct plan *plan = &planning->plan;
    bool ok = !plan->steps.count || execute(context, planning, run, err);
    const bool checked = run->verification.checks.count;
    if (plan->generation && !checked) {
        run->generation = plan->generation->number;
        run->verification.library = path_join(plan->generation->dir, plan->build.library);
        run->verification.platform = planning->survey.last.platform;
        run->verification.checks = planning->survey.last.checks;
    }
    if (!ok && checked && !plan->generation)
        explain_state(run, err);
    *verdict = run->receipt.verified ? VERDICT_VERIFIED : VERDICT_UNVERIFIED;
    if (plan->generation) {
        ok = ok && verdict_clear(context, planning, err);
        *verdict = state_of(&planning->survey).by_checks;
        shortfall_tell_active(context, planning);
    } else if (ok && run->generation) {
        ok = remember(context, planning, run, err);
    }
    return ok;
}
