#include "base/fs.h"
#include "base/version.h"
#include "cli/outcome.h"
#include "cli/planning.h"
#include "store/store.h"

#include <unistd.h>

static bool confirm(const struct options *options, const struct plan *plan, struct error *err)
{
    if (options->yes) {
        if (plan->licence)
            fprintf(stderr, "--yes accepts NVIDIA's licence, %s\n", plan->licence);
        return true;
    }
    if (!isatty(STDIN_FILENO))
        return FAIL(err, ERROR_INPUT, "Add --yes to go ahead without a question.",
                    "there is no terminal to ask on, so nothing was changed");
    fprintf(stderr, "\n%s? [y/N] ", plan->licence ? "Accept the licence and go ahead" : "Go ahead");
    char answer[64] = "";
    if (!fgets(answer, sizeof(answer), stdin))
        fputc('\n', stderr);
    return strv_has(STRV("y", "yes"), str_lower(str_trim(answer))) ||
           FAIL(err, ERROR_FAILED, NULL, "cancelled; nothing was changed");
}

static bool get_root(struct context *context, const struct plan *plan, struct error *err)
{
    bool needed = false;
    FOR_EACH (step, plan->steps)
        needed = needed || step->root;
    return !needed || geteuid() == 0 || context->helper.replies ||
           helper_start(&context->helper, err);
}

static const char *choice_list(const struct choices *choices)
{
    return str_fmt("PoCL %s, LLVM %s, CUDA %s", choices->pocl.version ?: "none",
                   version_major(choices->llvm.version) ?: "none", choices->cuda.version ?: "none");
}

/* The plan had to guess at what the packages would bring. */
static bool plan_again(const struct context *context, struct planning *planning, struct error *err)
{
    const char *agreed = choice_list(&planning->plan.choices);
    if (!planning_look(context, planning, err) ||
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
    if (!journal_open(&context->journal, context->logs, "install", err))
        return false;
    planning_print(context->journal.log, planning);
    if (!get_root(context, plan, err) || !apply_open(run, err))
        return false;
    if (plan->packages.names.count) {
        /* The run has root now, whether or not the rest of the plan would ask for it. */
        planning->request.has_root = true;
        if (!apply_steps(run, (step_list){plan->steps.items, 1}, err) ||
            !plan_again(context, planning, err))
            return false;
    }
    if (!plan->work)
        return true;
    run->verification = (struct verification){
        .devices = plan->build.devices,
        .scratch = path_join(plan->work, "check"),
        .journal = &context->journal,
    };
    return fs_lock(plan->work, err) && apply_steps(run, plan->steps, err);
}

bool command_install(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    if (options->dry_run)
        return command_plan(context, err);
    if (options->sysroot || options->facts)
        return FAIL(
            err, ERROR_INPUT, "Add --dry-run.",
            "--sysroot and --facts describe another machine, which can only be planned for");
    struct planning planning = {0};
    if (!planning_make(context, &planning, err) || !store_check(context->places.prefix, err))
        return false;
    const json_t *agreed = planning_json(&planning);
    if (!(options->yes && options->quiet))
        planning_print(options->json ? stderr : stdout, &planning);
    fflush(stdout);

    struct run run = {
        .plan = &planning.plan,
        .request = &planning.request,
        .facts = &planning.facts,
        .journal = &context->journal,
        .root = &context->helper,
        .store = planning.request.store_needs_root ? &context->helper : NEW(struct helper),
        .accepted = options->accepted,
    };
    if (planning.plan.steps.count && !confirm(options, &planning.plan, err))
        return false;
    const bool ok = !planning.plan.steps.count || execute(context, &planning, &run, err);
    context->json = json_deep_copy(agreed);
    outcome_checks(context->json, ok, &run.verification);
    if (ok)
        outcome_installed(context, &run);
    else if (!run.active && context->journal.log && run.verification.checks.count)
        err->hint = str_fmt("Nothing was registered: OpenCL is as it was.\n%s", err->hint ?: "");
    return ok;
}
