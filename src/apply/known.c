/* Telling the faults that an earlier generation is known to have from new ones. */
#include "apply/steps.h"
#include "base/interrupt.h"

/* The kinds of device where the generation is known to fail that check. */
static strv known_on(const struct shortfall *shortfall, const char *check)
{
    if (str_eq(check, "maths"))
        return shortfall->maths_fails_on;
    return str_eq(check, "runtime") ? shortfall->runtime_fails_on : (strv){0};
}

static bool is_known(const struct run *run, const struct check *check)
{
    const strv kinds = known_on(&run->request->installed.shortfall, check->name);
    FOR_EACH (device, run->verification.platform.devices)
        FOR_EACH (kind, kinds)
            if (str_eq(device->name, check->device) && str_eq(device->type, device_type_of(*kind)))
                return true;
    return false;
}

/* PoCL as it is released fails these checks, whatever the driver. */
static void blame_recipe(const struct run *run, struct error *err)
{
    if (run->plan->build.series.count)
        return;
    FOR_EACH (check, run->verification.checks)
        if (str_eq(check->status, "fail") &&
            (str_eq(check->name, "maths") || str_eq(check->name, "runtime")))
            err->hint = "This recipe lacks the patches with which PoCL gives right answers. The "
                        "built-in one for PoCL 6.0 has them: leave out --set pocl=VERSION, and "
                        "start a recipe of your own with 'include = pocl-6.0.ini'.";
}

bool step_verify_knowing(struct run *run, const struct step *step, struct error *err)
{
    if (step_verify(run, step, err))
        return true;
    if (interrupt_pending())
        return false;
    if (run->request->import)
        err->hint = str_fmt("Check that the driver works (nvidia-smi). " BUILD_INSTEAD "%s",
                            run->plan->build_instead);
    else if (!run->plan->generation)
        blame_recipe(run, err);
    /* A new generation has no excuse. */
    if (!run->plan->generation)
        return false;
    const check_list checks = run->verification.checks;
    size_t known = 0;
    FOR_EACH (check, checks) {
        if (!str_eq(check->status, "fail"))
            continue;
        if (!is_known(run, check))
            return false;
        known++;
    }
    if (!known)
        return false;
    FOR_EACH (check, checks) {
        if (!str_eq(check->status, "fail"))
            continue;
        run->known_fault = run->known_fault
                               ?: str_fmt("the %s check failed on %s: %s", check->name,
                                          check->device, check->detail);
        check->status = "warn";
        check->detail = str_fmt("a known fault of this generation: %s", check->detail);
    }
    journal_say(run->journal, EVENT_NOTE, "that is known of this generation, which lacks fixes");
    *err = (struct error){0};
    return true;
}
