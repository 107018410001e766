#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/execute.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

static bool choose_target(const struct context *context, const struct planning *planning,
                          const struct generation **target, struct error *err)
{
    const struct store *store = &planning->request.store;
    const char *hint = str_fmt("'%s' lists the generations.", places_command(context, "status"));
    long wanted = context->options.to;
    /* One that was cut off is finished, and not followed by another. */
    if (!wanted && store->rolled_back)
        wanted = store->current;
    *target = wanted ? store_find(store, wanted) : store_previous(store);
    if (!*target && wanted)
        return FAIL(err, ERROR_INPUT, hint, "%s has no generation %ld", store->prefix, wanted);
    if (!*target)
        return FAIL(err, ERROR_FAILED, hint, "%s has no generation before %ld to return to",
                    store->prefix, store->current);
    const struct health health = health_of(*target, &planning->facts);
    return !health.fault || health.fault == FAULT_NO_DRIVER ||
           FAIL(err, ERROR_FAILED, str_fmt("Nothing was changed. %s --to N names another.", hint),
                "generation %ld %s: %s", (*target)->number,
                health.fault == FAULT_UNKNOWN ? "cannot be checked" : "would not work",
                health.problem);
}

static void tell_standing(const struct context *context, const struct planning *planning,
                          const struct generation *target)
{
    const struct choices *choices = &target->receipt.choices;
    const struct proof proof = proof_of(context->places.proofs, context->places.prefix, target);
    const struct shortfall shortfall = shortfall_find(context, target, &planning->facts);
    const char *active = str_fmt("Generation %ld is active: PoCL %s with LLVM %s.", target->number,
                                 choices->pocl.version, choices->llvm.version);
    strv lines = STRV(str_fmt("%s Check it with:", active),
                      str_fmt("  %s", places_command(context, "verify")));
    if (proof.broken.why)
        lines =
            STRV(active, str_fmt("warning: an earlier run found it broken: %s", proof.broken.why),
                 "That stands until this passes:",
                 str_fmt("  %s", verdict_recheck(context, proof.broken)));
    json_object_set_new(context->json, "problem", json_of_text(proof.broken.why));
    screen_tell(&context->options, lines);
    shortfall_tell(context, target, &shortfall, &proof);
}

bool command_rollback(struct context *context, struct error *err)
{
    struct planning planning = {0};
    const struct generation *target = NULL;
    if (!planning_installed(context, &planning, err) || !places_expect_install(context, err) ||
        !choose_target(context, &planning, &target, err))
        return false;
    planning.plan = plan_rollback(&planning.request, target);
    if (!execute_plain(context, &planning, false, err))
        return false;
    json_object_set_new(context->json, "generation", json_integer(target->number));
    if (!context->options.dry_run)
        tell_standing(context, &planning, target);
    return true;
}
