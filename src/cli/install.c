#include "cli/cli.h"
#include "workflow/execute.h"
#include "workflow/installing.h"
#include "workflow/outcome.h"

bool command_install(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    if (options->dry_run)
        return command_plan(context, err);
    if (options_name_machine(options))
        return FAIL(
            err, ERROR_INPUT, "Add --dry-run.",
            "--sysroot and --facts describe another machine, which can only be planned for");
    struct planning planning = {0};
    if (!planning_make(context, &planning, err))
        return false;
    const json_t *agreed = planning_json(&planning);
    if (!(options->yes && options->quiet))
        planning_print(options->json ? stderr : stdout, &planning, options->verbose);
    fflush(stdout);

    const struct plan *plan = &planning.plan;
    struct run run = execute_prepare(context, &planning);
    if (plan->steps.count && !execute_confirm(options, &planning, err))
        return false;
    context->json = json_deep_copy(agreed);
    const double started = clock_seconds();
    enum verdict verdict = VERDICT_UNKNOWN;
    const bool ok = installing_run(context, &planning, &run, &verdict, err);
    outcome_checks(context->json, ok, &run.verification);
    if (ok)
        outcome_installed(context, &run, verdict, clock_seconds() - started);
    return ok;
}
