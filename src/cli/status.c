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

static struct listing list_generation(const struct context *context,
                                      const struct planning *planning,
                                      const struct generation *generation)
{
    const struct receipt *receipt = &generation->receipt;
    const bool active = generation == planning->request.installed.generation;
    const struct survey survey =
        active ? planning->survey : planning_survey_of(context, planning, generation);
    const struct state state = state_of(&survey);
    const char *problem = state.awaits_driver ? NULL : state.problem;
    const struct shortfall shortfall = active
                                           ? planning->request.installed.shortfall
                                           : shortfall_find(context, generation, &planning->facts);
    return (struct listing){
        .generation = generation->number,
        .active = active,
        .verified = state.verdict == VERDICT_VERIFIED,
        .created = receipt->created,
        .profile = receipt->profile,
        .pocl = receipt->choices.pocl.version,
        .llvm = receipt->choices.llvm.version,
        .cuda = receipt->choices.cuda.version,
        .devices = receipt->build.devices,
        .state = verdict_word(state.verdict),
        .problem = problem ?: state.failure.why,
        .missing_fixes = shortfall.fixes,
    };
}

static void add_lines(const struct listing *listing, const struct receipt *receipt, strv *lines)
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
    if (receipt->origin.from)
        PUSH(*lines, str_fmt("       imported from %s", origin_summary(receipt)));
    if (listing->problem)
        PUSH(*lines, str_fmt("       %s", listing->problem));
}

static void add_standing(const struct context *context, const struct planning *planning,
                         strv *lines)
{
    const struct survey *survey = &planning->survey;
    const struct state state = state_of(survey);
    const char *verify = str_fmt("  %s", places_command(context, "verify"));
    if (survey_is_registered(survey))
        PUSH(*lines, str_fmt("It is registered in %s.", context->places.vendors));
    if (state.awaits_driver) {
        PUSH(*lines, "There is no NVIDIA driver here. Where there is one, check it with:");
        PUSH(*lines, verify);
        return;
    }
    if (survey->last.time)
        PUSH(*lines, str_fmt("Its last good run was at %s.", survey->last.time));
    FOR_EACH (change, survey->changes)
        PUSH(*lines, str_fmt("Changed: %s", drift_text(change)));
    if (!state.fault && !state.failure.why && planning->request.installed.needs_checks)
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
            json_t *json = record_encode(&listing_record, &listing);
            json_object_set_new(json, "origin", origin_json(&generation->receipt));
            json_array_append_new(generations, json);
            add_lines(&listing, &generation->receipt, &lines);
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
        "registered", survey_is_registered(survey), "last_good", json_of_text(survey->last.time),
        "changes", record_encode_all(&drift_record, survey->changes.items, survey->changes.count));
    screen_tell(&context->options, lines);
    if (!planning.request.installed.generation)
        return true;
    shortfall_tell_active(context, &planning);
    const struct state state = state_of(survey);
    if (!state.fault || state.awaits_driver)
        return verdict_clear(context, &planning, err);
    return verdict_broken(context, &planning, state.problem,
                          verdict_repair(context, &planning, NULL), err);
}
