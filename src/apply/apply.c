#include "apply/steps.h"
#include "base/fs.h"
#include "base/interrupt.h"

static bool step_verify(struct run *run, const struct step *step, struct error *err)
{
    return verify_native(&run->verification, err);
}

static bool step_suite(struct run *run, const struct step *step, struct error *err)
{
    const struct suite_request request = {
        .suites = build_suites(&run->plan->build, run->full_suite),
        .build_dir = path_join(run->plan->work, "build"),
        .jobs = run->plan->jobs,
        .known = run->plan->known_failures,
        .accepted = run->accepted,
        .accepted_used = &run->accepted_used,
    };
    return verify_suite(&run->verification, &request, err);
}

static step_fn *const executors[] = {
    [STEP_PACKAGES] = step_packages, [STEP_FETCH] = step_fetch,         [STEP_UNPACK] = step_unpack,
    [STEP_PATCH] = step_patch,       [STEP_CONFIGURE] = step_configure, [STEP_BUILD] = step_build,
    [STEP_STAGE] = step_stage,       [STEP_VERIFY] = step_verify,       [STEP_SUITE] = step_suite,
    [STEP_PUBLISH] = step_publish,   [STEP_COEXIST] = step_coexist,     [STEP_KEEP] = step_keep,
    [STEP_REGISTER] = step_register,
};

bool apply_open(const struct run *run, struct error *err)
{
    return helper_call(run->store,
                       json_pack("{s:s, s:s}", "op", "open", "prefix", run->request->places.prefix),
                       run->journal, NULL, err);
}

static bool run_steps(struct run *run, step_list steps, struct error *err)
{
    bool prepares = false;
    FOR_EACH (step, steps)
        prepares = prepares || step->prepares;
    const bool prepared = prepares && work_is_configured(run->plan->work);
    if (prepares && !prepared && !work_reset(run->plan, err))
        return false;
    FOR_EACH (step, steps) {
        if (!interrupt_check(err))
            return false;
        const bool skip = step->prepares && prepared;
        const char *title = skip ? str_fmt("%s (done before)", step->summary) : step->summary;
        journal_say(run->journal, EVENT_BEGIN, "%s", title);
        if (!skip && !executors[step->kind](run, step, err))
            return false;
        journal_say(run->journal, EVENT_END, "%s", title);
    }
    return true;
}

bool apply_steps(struct run *run, step_list steps, struct error *err)
{
    if (run_steps(run, steps, err))
        return true;
    if (run->generation && !run->active)
        helper_call(
            run->store,
            json_pack("{s:s, s:I}", "op", "discard", "generation", (json_int_t)run->generation),
            run->journal, NULL, &(struct error){0});
    return false;
}
