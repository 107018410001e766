#include "cli/outcome.h"
#include "cli/screen.h"
#include "cli/verdict.h"

struct listing {
    long generation;
    bool active, verified;
    const char *created, *profile, *pocl, *llvm, *cuda;
    strv devices;
    const char *problem;
};

#define F(member) FIELD(struct listing, member)
static const struct record listing_record =
    RECORD(struct listing, F(generation), F(active), F(verified), F(created), F(profile), F(pocl),
           F(llvm), F(cuda), F(devices), F(problem));

static struct listing list_generation(const struct context *context,
                                      const struct planning *planning,
                                      const struct generation *generation)
{
    const struct receipt *receipt = &generation->receipt;
    const bool active = generation == planning->request.installed.generation;
    const struct proof last = proof_of(context->places.proofs, context->places.prefix, generation);
    const char *problem = active ? verdict_problem(context, planning) ?: last.broken
                                 : health_of(generation, &planning->facts).problem;
    return (struct listing){
        .generation = generation->number,
        .active = active,
        .verified = last.time,
        .created = receipt->created,
        .profile = receipt->profile,
        .pocl = receipt->choices.pocl.version,
        .llvm = receipt->choices.llvm.version,
        .cuda = receipt->choices.cuda.version,
        .devices = receipt->build.devices,
        .problem = active && verdict_awaits_driver(planning) ? NULL : problem,
    };
}

static void add_lines(const struct listing *listing, strv *lines)
{
    const char *state = listing->problem ? "broken" : listing->verified ? "verified" : "unverified";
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
    if (survey->registered)
        PUSH(*lines, str_fmt("It is registered in %s.", context->places.vendors));
    if (verdict_awaits_driver(planning)) {
        PUSH(*lines,
             str_fmt("There is no NVIDIA driver here. Where there is one, check it with:\n  %s",
                     outcome_command(context, "verify")));
        return;
    }
    if (survey->last.time)
        PUSH(*lines, str_fmt("Its last good run was at %s.", survey->last.time));
    FOR_EACH (change, survey->changes)
        PUSH(*lines, str_fmt("Changed: %s", drift_text(change)));
    if (verdict_problem(context, planning))
        PUSH(*lines, str_fmt("Repair it with:\n  %s", verdict_repair(context, planning, NULL)));
    else if (survey->changes.count || !planning->request.installed.proven)
        PUSH(*lines, str_fmt("Check it with:\n  %s", outcome_command(context, "verify")));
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
    }
    context->json = json_pack(
        "{s:o, s:o, s:o, s:b, s:o, s:o}", "prefix", json_of_text(store->prefix), "current",
        store->current ? json_integer(store->current) : json_null(), "generations", generations,
        "registered", survey->registered, "last_good", json_of_text(survey->last.time), "changes",
        record_encode_all(&drift_record, survey->changes.items, survey->changes.count));
    screen_tell(&context->options, str_split(strv_join(lines, "\n"), "\n"));
    return true;
}
