#include "workflow/execute.h"

#include "terminal/screen.h"

#include <unistd.h>

bool execute_confirm(const struct options *options, const struct planning *planning,
                     struct error *err)
{
    const struct plan *plan = &planning->plan;
    const bool imports = planning->request.import && !plan->generation;
    if (imports) {
        fputc('\n', stderr);
        print_paragraph(stderr, "",
                        "This archive is code that every OpenCL program will load and run. The "
                        "checks test its answers, and cannot tell whether it is safe.");
    }
    if (options->yes) {
        if (plan->licence)
            print_paragraph(stderr, "",
                            str_fmt("--yes accepts NVIDIA's licence, %s", plan->licence));
        return true;
    }
    if (imports)
        return screen_ask(plan->licence ? "Do you trust whoever made it, and accept the licence"
                                        : "Do you trust whoever made it",
                          err);
    return screen_ask(plan->licence ? "Accept the licence and go ahead" : "Go ahead", err);
}

bool execute_get_root(struct context *context, const struct planning *planning, struct error *err)
{
    bool needed = false;
    FOR_EACH (step, planning->plan.steps)
        needed = needed || step->root || (step->locks && planning->request.store_needs_root);
    return !needed || geteuid() == 0 || context->helper.replies ||
           helper_start(&context->helper, err);
}

struct run execute_prepare(struct context *context, struct planning *planning)
{
    return (struct run){
        .plan = &planning->plan,
        .request = &planning->request,
        .facts = &planning->facts,
        .journal = &context->journal,
        .root = &context->helper,
        .store = planning->request.store_needs_root ? &context->helper : NEW(struct helper),
        .full_suite = context->options.all,
        .accepted = context->options.accepted,
    };
}

bool execute_plain(struct context *context, struct planning *planning, bool asks, struct error *err)
{
    const struct options *options = &context->options;
    json_object_set_new(context->json, "steps", planning_steps_json(planning));
    if (options->dry_run || (asks && !options->yes))
        planning_print_steps(options->json ? stderr : stdout, planning, true);
    fflush(stdout);
    struct run run = execute_prepare(context, planning);
    const bool ok = options->dry_run || ((!asks || execute_confirm(options, planning, err)) &&
                                         execute_get_root(context, planning, err) &&
                                         apply_steps(&run, run.plan->steps, err));
    json_object_set_new(context->json, "ok", json_boolean(ok));
    return ok;
}
