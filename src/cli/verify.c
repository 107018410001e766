#include "cli/execute.h"
#include "cli/outcome.h"
#include "cli/screen.h"
#include "cli/verdict.h"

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

static bool answer_unchanged(const struct context *context, const struct proof *proof)
{
    /* Encoding text opens iconv's files, which a login script should not pay for. */
    if (!context->options.json)
        return true;
    outcome_checks(context->json, true, &(struct verification){.platform = proof->platform});
    json_object_set_new(context->json, "changes", json_array());
    json_object_set_new(context->json, "verdict", json_string("good"));
    return true;
}

static bool is_unchanged(struct context *context)
{
    places_find_store(context);
    const struct places *places = &context->places;
    const struct proof *proof = proof_find(proofs_load(places->proofs), places->prefix);
    return proof_holds(proof) &&
           (!context->options.vendors || str_eq(proof->vendors, places->vendors)) &&
           answer_unchanged(context, proof);
}

static bool run_checks(struct context *context, struct planning *planning, bool suite,
                       struct run *run, struct error *err)
{
    const struct installed *installed = &planning->request.installed;
    const struct survey *survey = &planning->survey;
    const bool coexist =
        installed->neighbours && (suite || survey->company_changed || survey->last.broken);
    planning->plan =
        plan_for_generation(installed->generation, &planning->facts, &planning->request);
    steps_recheck(coexist, suite, &planning->plan.steps);
    run->verification.rates = survey->last.rates;
    const bool ok = apply_steps(run, planning->plan.steps, err);
    verdict_record(context, planning, &run->verification, ok, err);
    return ok;
}

static bool judge(struct context *context, struct planning *planning, bool suite, struct run *run,
                  struct error *err)
{
    const struct health *health = &planning->survey.health;
    if (health->fault) {
        const char *name = health->fault == FAULT_FILES ? "files" : "load";
        verification_add(&run->verification,
                         (struct check){name, "fail", health->problem, NULL, 0});
    } else if (!run_checks(context, planning, suite, run, err) &&
               (err->kind != ERROR_UNFIT || planning->survey.registered)) {
        return false;
    }
    const char *problem = verdict_problem(context, planning);
    return !problem ||
           verdict_broken(context, planning, problem, verdict_repair(context, planning, NULL), err);
}

bool command_verify(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    if (options->quick && options->all)
        return FAIL(err, ERROR_INPUT, NULL, "give --quick or --all, not both");
    if (options->if_changed && is_unchanged(context))
        return true;
    struct planning planning = {0};
    if (!places_leave_windows(context, true, err) || !planning_installed(context, &planning, err) ||
        !places_expect_install(context, err))
        return false;
    const struct survey *survey = &planning.survey;
    /* A watched file was touched, or this user has not looked before. */
    if (options->if_changed && planning.request.installed.proven && !survey->changes.count &&
        !survey->health.fault) {
        survey_save(survey, NULL, NULL, context->places.proofs, &context->journal);
        return answer_unchanged(context, &survey->last);
    }
    if (!journal_open(&context->journal, context->places.logs, "verify", err))
        return false;
    report_changes(context, survey);

    const bool suite = options->all || !(options->quick || options->if_changed);
    struct run run = execute_prepare(context, &planning);
    run.verification.journal = &context->journal;
    json_object_set_new(context->json, "verdict", json_string("unknown"));
    const bool ok = judge(context, &planning, suite, &run, err);
    outcome_checks(context->json, ok, &run.verification);
    if (!ok)
        return false;
    json_object_set_new(context->json, "verdict", json_string("good"));
    screen_tell(options,
                STRV(str_fmt("Generation %ld in %s works: still good%s.", run.generation,
                             context->places.prefix, suite ? "" : "; PoCL's suite was not run")));
    return true;
}
