#include "apply/steps.h"
#include "base/fs.h"
#include "base/interrupt.h"

#include <unistd.h>

static step_fn *const executors[] = {
    [STEP_PACKAGES] = step_packages,   [STEP_FETCH] = step_fetch,
    [STEP_UNPACK] = step_unpack,       [STEP_PATCH] = step_patch,
    [STEP_CONFIGURE] = step_configure, [STEP_BUILD] = step_build,
    [STEP_STAGE] = step_stage,         [STEP_VERIFY] = step_verify_knowing,
    [STEP_SUITE] = step_suite,         [STEP_PUBLISH] = step_publish,
    [STEP_COEXIST] = step_coexist,     [STEP_KEEP] = step_keep,
    [STEP_REGISTER] = step_activate,   [STEP_TESTS] = step_tests,
    [STEP_ROLLBACK] = step_activate,   [STEP_PRUNE] = step_prune,
    [STEP_CLEAN] = step_clean,         [STEP_UNREGISTER] = step_unregister,
    [STEP_RELEASE] = step_release,     [STEP_REMOVE] = step_in_store,
    [STEP_REPAIR] = step_repair,       [STEP_UNDO] = step_repair,
    [STEP_IMPORT] = step_import,
};

bool run_steps(struct run *run, step_list steps, struct error *err)
{
    bool prepares = false;
    FOR_EACH (step, steps)
        prepares = prepares || step->prepares;
    const bool prepared = prepares && !run->plan->afresh && work_is_configured(run->plan->work);
    if (prepares && !prepared && !work_reset(run->plan, err))
        return false;
    FOR_EACH (step, steps) {
        if (!interrupt_check(err))
            return false;
        const bool skip = step->prepares && prepared;
        const char *title = skip ? str_fmt("%s (done before)", step->summary) : step->summary;
        journal_say(run->journal, EVENT_BEGIN, "%s", title);
        const bool ok = skip || executors[step->kind](run, step, err);
        journal_say(run->journal, ok ? EVENT_END : EVENT_FAILED, "%s", title);
        if (!ok)
            return false;
    }
    return true;
}

static bool lock_store(struct run *run, step_list steps, struct error *err)
{
    bool needed = false;
    FOR_EACH (step, steps)
        needed = needed || step->locks;
    if (run->locked || !needed)
        return true;
    const json_t *request =
        json_pack("{s:s, s:s, s:I, s:i}", "op", "open", "prefix", run->request->places.prefix,
                  "generation", (json_int_t)run->request->store.current, "process", (int)getpid());
    run->locked = store_call(run, request, NULL, err);
    return run->locked;
}

bool apply_steps(struct run *run, step_list steps, struct error *err)
{
    const struct generation *old = run->plan->generation;
    bool stages = false;
    FOR_EACH (step, steps)
        stages = stages || step->kind == STEP_STAGE || step->kind == STEP_IMPORT;
    struct verification *verification = &run->verification;
    verification->devices = run->plan->build.devices;
    verification->journal = run->journal;
    /* A build's checks stay in its work folder, to be looked into. Others may run side by side. */
    verification->scratch = stages
                                ? path_join(run->plan->work, "check")
                                : str_fmt("%s/check-%d", run->request->places.works, (int)getpid());
    if (old) {
        run->generation = old->number;
        verification->library = path_join(old->dir, old->receipt.build.library);
        if (run->request->installed.registered && old == run->request->installed.generation)
            verification->entry = path_join(run->request->places.vendors, ICD_NAME);
    }
    if (!lock_store(run, steps, err))
        return false;
    const bool claimed = stages && work_claim(run->plan->work, run->request->places.prefix, err);
    const bool ok = (claimed || !stages) && run_steps(run, steps, err);
    if (!stages)
        fs_remove(verification->scratch, &(struct error){0});
    else if (!ok)
        store_call(run, json_pack("{s:s}", "op", "settle"), NULL, &(struct error){0});
    /* A later run can go on from a build's work folder, but has no use for an import's. */
    if (claimed && run->request->import)
        fs_remove(run->plan->work, &(struct error){0});
    return ok;
}
