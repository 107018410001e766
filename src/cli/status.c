#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

struct listing {
    long generation;
    bool active, verified;
    const char *created, *profile, *pocl, *llvm, *cuda;
    strv devices;
    const char *state, *problem;
    fix_list missing_fixes;
};

#define F(member) FIELD(struct listing, member)
static const struct record listing_record = RECORD(
    struct listing, F(generation), F(active), F(verified), F(created), F(profile), F(pocl), F(llvm),
    F(cuda), F(devices), F(state), F(problem), OBJECTS(struct listing, missing_fixes, fix_record));

static const char *active_problem(const struct context *context, const struct planning *planning)
{
    return verdict_awaits_driver(planning) ? NULL : verdict_problem(context, planning);
}

static struct listing list_generation(const struct context *context,
                                      const struct planning *planning,
                                      const struct generation *generation)
{
    const struct receipt *receipt = &generation->receipt;
    const bool active = generation == planning->request.installed.generation;
    const struct proof last = proof_of(context->places.proofs, context->places.prefix, generation);
    const struct health health =
        active ? planning->survey.health : health_of(generation, &planning->facts);
    const char *problem = active ? active_problem(context, planning) : health.problem;
    const struct shortfall shortfall = active
                                           ? planning->request.installed.shortfall
                                           : shortfall_find(context, generation, &planning->facts);
    return (struct listing){
        .generation = generation->number,
        .active = active,
        .verified = !problem && proof_verifies(&last),
        .created = receipt->created,
        .profile = receipt->profile,
        .pocl = receipt->choices.pocl.version,
        .llvm = receipt->choices.llvm.version,
        .cuda = receipt->choices.cuda.version,
        .devices = receipt->build.devices,
        .state = problem ? verdict_fault_word(planning, &health) : verdict_word(&last),
        .problem = problem ?: last.broken.why,
        .missing_fixes = shortfall.fixes,
    };
}

static void add_lines(const struct listing *listing, strv *lines)
{
    const char *state = listing->state;
    if (listing->missing_fixes.count)
        state = str_fmt("%s, %s", state, shortfall_count(listing->missing_fixes));
    const char *build = "";
    if (listing->created)
        build = str_fmt("%.10s  PoCL %s, LLVM %s%s%s (%s)  ", listing->created, listing->pocl,
                        listing->llvm, listing->cuda ? ", CUDA " : "", listing->cuda ?: "",
                        strv_join(listing->devices, ","));
    PUSH(*lines, str_fmt(" %2ld  %s%s%s", listing->generation, build, state,
                         listing->active ? ", active" : ""));
    if (listing->problem)
        PUSH(*lines, str_fmt("       %s", listing->problem));
}

static void add_standing(const struct context *context, const struct planning *planning,
                         strv *lines)
{
    const struct survey *survey = &planning->survey;
    const char *verify = str_fmt("  %s", places_command(context, "verify"));
    if (survey->registered)
        PUSH(*lines, str_fmt("It is registered in %s.", context->places.vendors));
    if (verdict_awaits_driver(planning)) {
        PUSH(*lines, "There is no NVIDIA driver here. Where there is one, check it with:");
        PUSH(*lines, verify);
        return;
    }
    if (survey->last.time)
        PUSH(*lines, str_fmt("Its last good run was at %s.", survey->last.time));
    FOR_EACH (change, survey->changes)
        PUSH(*lines, str_fmt("Changed: %s", drift_text(change)));
    const bool broken = verdict_problem(context, planning) || survey->last.broken.why;
    if (!broken && (survey->changes.count || !survey->last.suite_passed))
        *lines = strv_concat(*lines, STRV("Check it with:", verify));
}

bool command_status(struct context *context, struct error *err)
{
    struct planning planning = {0};
    if (!planning_installed(context, &planning, err))
        return false;
    const struct store *store = &planning.request.store;
    const struct survey *survey = &planning.survey;
    json_t *generations = json_array();
    strv lines = STRV(str_fmt(store->current ? "Generations in %s:" : "Nothing is installed in %s.",
                              store->prefix));
    if (store->current) {
        FOR_EACH (generation, store->generations) {
            const struct listing listing = list_generation(context, &planning, generation);
            json_array_append_new(generations, record_encode(&listing_record, &listing));
            add_lines(&listing, &lines);
        }
        add_standing(context, &planning, &lines);
    } else {
        lines = strv_concat(lines, places_elsewhere(context, "status"));
    }
    if (store->changes.damage)
        PUSH(lines, str_fmt("warning: %s", store->changes.damage));
    context->json = json_pack(
        "{s:o, s:o, s:o, s:b, s:o, s:o}", "prefix", json_of_text(store->prefix), "current",
        store->current ? json_integer(store->current) : json_null(), "generations", generations,
        "registered", survey->registered, "last_good", json_of_text(survey->last.time), "changes",
        record_encode_all(&drift_record, survey->changes.items, survey->changes.count));
    screen_tell(&context->options, lines);
    if (!planning.request.installed.generation)
        return true;
    shortfall_tell_active(context, &planning);
    const char *problem = active_problem(context, &planning);
    if (!problem)
        return verdict_clear(context, &planning, err);
    return verdict_broken(context, &planning, problem, verdict_repair(context, &planning, NULL),
                          err);
}
