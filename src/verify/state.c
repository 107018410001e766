#include "verify/state.h"

#include "base/fs.h"

const char *verdict_word(enum verdict verdict)
{
    static const char *const words[] = {
        [VERDICT_VERIFIED] = "verified", [VERDICT_UNVERIFIED] = "unverified",
        [VERDICT_FLAWED] = "flawed",     [VERDICT_BROKEN] = "broken",
        [VERDICT_UNKNOWN] = "unknown",
    };
    return words[verdict];
}

static enum verdict by_checks(const struct proof *proof)
{
    if (proof->broken.why)
        return VERDICT_BROKEN;
    if (proof->flaw.why)
        return VERDICT_FLAWED;
    return proof->suite_passed ? VERDICT_VERIFIED : VERDICT_UNVERIFIED;
}

static void find_fault(const struct survey *survey, struct state *state)
{
    const char *vendors = survey->now.vendors;
    if (survey->health.fault) {
        state->fault = survey->health.fault;
        state->problem = survey->health.problem;
    } else if (survey->entry == ENTRY_LOST) {
        state->fault = FAULT_ENTRY;
        state->problem = str_fmt("programs cannot find it, because %s does not lead to it",
                                 path_join(vendors, ICD_NAME));
    } else if (survey->entry == ENTRY_UNLISTED) {
        state->fault = FAULT_ENTRY;
        state->problem = str_fmt("programs cannot find it, because you may not list %s", vendors);
    }
}

struct state state_of(const struct survey *survey)
{
    const struct proof *last = &survey->last;
    struct state state = {
        .by_checks = by_checks(last),
        .failure = last->broken,
        /* A lost entry is one of the changes, and needs no check. */
        .changed = survey->changes.count > (survey->entry == ENTRY_LOST),
        .proven = last->suite_passed && !last->broken.why,
        .needs_suite = !survey->suite_passed_elsewhere || last->broken.weight >= WEIGHT_SUITE,
    };
    find_fault(survey, &state);
    const bool no_driver = state.fault == FAULT_NO_DRIVER;
    state.awaits_driver = no_driver && survey->driver_missing && survey_is_registered(survey) &&
                          !last->time && !last->broken.why;
    if (!state.fault || state.awaits_driver)
        state.verdict = state.by_checks;
    else if (state.fault == FAULT_UNKNOWN || (no_driver && survey->gpus_hidden))
        state.verdict = VERDICT_UNKNOWN;
    else
        state.verdict = VERDICT_BROKEN;
    return state;
}
