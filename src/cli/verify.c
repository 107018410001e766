#include "base/fs.h"
#include "base/lock.h"
#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/execute.h"
#include "workflow/outcome.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

enum {
    TURN_WAIT_S = 30,
};

static void report_changes(const struct context *context, const struct survey *survey)
{
    const drift_list changes = survey->changes;
    json_object_set_new(context->json, "changes",
                        record_encode_all(&drift_record, changes.items, changes.count));
    const char *since = survey->last.time ? "the last good run" : "the install";
    strv lines =
        STRV(str_fmt(changes.count ? "Changed since %s:" : "Nothing has changed since %s.", since));
    FOR_EACH (change, changes)
        PUSH(lines, str_fmt("  %s", drift_text(change)));
    screen_tell(&context->options, lines);
}

static void answer_working(const struct context *context, const struct proof *proof)
{
    const enum verdict verdict = state_of(&(struct survey){.last = *proof}).verdict;
    json_object_set_new(context->json, "verdict",
                        json_string(verdict == VERDICT_FLAWED ? "flawed" : "good"));
    json_object_set_new(context->json, "verified", json_boolean(verdict == VERDICT_VERIFIED));
}

static bool answer_unchanged(const struct context *context, const struct proof *proof)
{
    /* Encoding text opens iconv's files, which a login script should not pay for. */
    if (!context->options.json)
        return true;
    outcome_checks(context->json, true, &(struct verification){.platform = proof->platform});
    json_object_set_new(context->json, "changes", json_array());
    answer_working(context, proof);
    return true;
}

static bool is_unchanged(struct context *context)
{
    places_find_store(context);
    const struct places *places = &context->places;
    const struct proof *proof = proof_find(proofs_load(places->proofs), places->prefix);
    if (!proof_holds(proof) ||
        (context->options.vendors && !str_eq(proof->vendors, places->vendors)))
        return false;
    if (context->options.json)
        shortfall_answer(context, proof->told);
    return answer_unchanged(context, proof);
}

/* After an uninstall, the line in ~/.profile has nothing to say. */
static bool is_absent(struct context *context)
{
    places_find_remains(context);
    if (store_standing(context->places.prefix) == STANDING_ACTIVE || places_entries(context).count)
        return false;
    context->json =
        json_pack("{s:b, s:s, s:b}", "ok", true, "verdict", "absent", "verified", false);
    return true;
}

static int take_turn(const struct context *context)
{
    fs_mkdirs(context->places.logs, &(struct error){0});
    return lock_turn(context->places.logs, TURN_WAIT_S);
}

/* A watched file was touched, clsetup is another, or this user has not looked before. */
static bool pass_unchanged(const struct context *context, struct planning *planning)
{
    if (verdict_has_news(planning))
        shortfall_tell_active(context, planning);
    else
        shortfall_answer(context, planning->request.installed.shortfall.fixes);
    planning->survey.last = planning->survey.now;
    verdict_save(context, planning);
    return answer_unchanged(context, &planning->survey.last);
}

static bool is_thorough(const struct options *options)
{
    return options->all || !(options->quick || options->if_changed);
}

static bool run_checks(struct context *context, struct planning *planning, bool suite,
                       struct run *run, struct error *err)
{
    const struct installed *installed = &planning->request.installed;
    const struct survey *survey = &planning->survey;
    const bool coexist =
        installed->neighbours &&
        (is_thorough(&context->options) || survey->company_changed || survey->last.broken.why);
    planning->plan =
        plan_for_generation(installed->generation, &planning->facts, &planning->request);
    steps_recheck(coexist, suite, &planning->plan.steps);
    run->verification.rates = survey->last.rates;
    const bool ok = apply_steps(run, planning->plan.steps, err);
    verdict_record(context, planning, run, ok, err);
    return ok;
}

/* Whether a login would run checks that have nothing new to find, and cannot clear the failure. */
static bool is_pointless(const struct context *context, const struct survey *survey)
{
    return context->options.if_changed && !survey->changes.count &&
           survey->last.broken.weight > WEIGHT_QUICK;
}

static bool judge(struct context *context, struct planning *planning, bool suite, struct run *run,
                  struct error *err)
{
    const struct health *health = &planning->survey.health;
    const struct state state = state_of(&planning->survey);
    bool ok = true;
    if (health->fault) {
        const char *name = health->fault == FAULT_FILES ? "files" : "load";
        const char *status = state.verdict == VERDICT_UNKNOWN ? "skip" : "fail";
        verification_add(&run->verification,
                         (struct check){name, status, health->problem, NULL, 0});
    } else if (!is_pointless(context, &planning->survey)) {
        ok = run_checks(context, planning, suite, run, err);
    }
    /* The suite may be out of reach, and the install broken all the same. */
    if (!ok && err->kind != ERROR_UNFIT)
        return false;
    if (state.fault)
        return verdict_broken(context, planning, state.problem,
                              verdict_repair(context, planning, NULL), err);
    return verdict_clear(context, planning, err) && ok;
}

static strv conclusion(const struct context *context, const struct survey *survey, bool suite)
{
    const struct proof *proof = &survey->last;
    const enum verdict verdict = state_of(survey).verdict;
    const char *subject = str_fmt("Generation %ld in %s", proof->generation, proof->prefix);
    if (verdict == VERDICT_FLAWED)
        return STRV(str_fmt("%s has those known faults, and this run found no other.", subject));
    if (verdict == VERDICT_UNVERIFIED)
        return STRV(str_fmt("%s works as far as the quick checks go. It is unverified until PoCL's "
                            "suite has passed:",
                            subject),
                    str_fmt("  %s", places_command(context, "verify")));
    return STRV(
        str_fmt("%s works: still good%s.", subject, suite ? "" : "; PoCL's suite was not run"));
}

bool command_verify(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    if (options->quick && options->all)
        return FAIL(err, ERROR_INPUT, NULL, "give --quick or --all, not both");
    if (options->if_changed && (is_unchanged(context) || is_absent(context)))
        return true;
    /* A terminal restores many tabs at once. One checks, and the others then find no change. */
    AUTO_CLOSE const int turn = options->if_changed ? take_turn(context) : -1;
    if (options->if_changed && is_unchanged(context))
        return true;
    struct planning planning = {0};
    if (!places_leave_windows(context, true, err) || !planning_installed(context, &planning, err) ||
        !places_expect_install(context, err))
        return false;
    const struct survey *survey = &planning.survey;
    const struct state state = state_of(survey);
    if (options->if_changed && survey->last.time && !state.failure.why && !state.changed &&
        !state.fault)
        return pass_unchanged(context, &planning);
    if (!journal_open(&context->journal, context->places.logs, "verify", err))
        return false;
    report_changes(context, survey);
    if (planning.request.store.changes.damage)
        print_paragraph(stderr, "warning: ", planning.request.store.changes.damage);

    const bool suite = options->all || (is_thorough(options) && state.needs_suite);
    struct run run = execute_prepare(context, &planning);
    run.verification.journal = &context->journal;
    json_object_set_new(context->json, "verdict", json_string("unknown"));
    json_object_set_new(context->json, "verified", json_false());
    const bool ok = judge(context, &planning, suite, &run, err);
    outcome_checks(context->json, ok, &run.verification);
    shortfall_tell_active(context, &planning);
    if (!ok)
        return false;
    answer_working(context, &survey->last);
    screen_tell(options, conclusion(context, survey, suite));
    return true;
}
