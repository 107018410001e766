#include "verify/survey.h"

#include "base/fs.h"
#include "verify/stamp.h"

#include <errno.h>
#include <unistd.h>

static strv own_paths(const struct generation *generation, const char *prefix)
{
    strv paths = STRV(path_join(prefix, "current"), path_join(generation->dir, RECEIPT_NAME));
    FOR_EACH (file, generation->receipt.files)
        PUSH(paths, path_join(generation->dir, file->path));
    return paths;
}

static enum entry_state entry_of(const char *prefix, const char *vendors)
{
    if (!store_is_registered(prefix, vendors))
        return ENTRY_LOST;
    return access(vendors, R_OK) != 0 && errno == EACCES ? ENTRY_UNLISTED : ENTRY_FOUND;
}

bool survey_is_registered(const struct survey *survey)
{
    return survey->entry == ENTRY_FOUND || survey->entry == ENTRY_UNLISTED;
}

struct survey survey_make(const struct store *store, const struct generation *generation,
                          const char *vendors, const struct facts *facts, const char *proofs)
{
    const char *prefix = store->prefix;
    struct survey survey = {
        .health = health_of(generation, facts),
        .entry = generation->number == store->current ? entry_of(prefix, vendors) : ENTRY_NOT_DUE,
        .driver_missing = str_eq(facts->driver.status, "missing"),
        .suite_passed_elsewhere = generation->receipt.origin.suite_passed,
        .last = proof_of(proofs, prefix, generation),
    };
    const struct surroundings now = surroundings_of(facts, survey.health.libraries, vendors);
    if (!generation->unreadable)
        survey.changes = drift_find(survey.last.depends_on.count
                                        ? survey.last.depends_on
                                        : dependencies_of_facts(&generation->receipt.facts),
                                    now.depends_on);
    FOR_EACH (change, survey.changes)
        survey.company_changed |=
            str_starts(change->fact, FACT_ICD) || str_starts(change->fact, FACT_LIBRARY);
    FOR_EACH (damage, survey.health.damage)
        PUSH(survey.changes, *damage);
    const char *entry = path_join(vendors, ICD_NAME);
    if (survey.entry == ENTRY_LOST)
        PUSH(survey.changes, {str_fmt(FACT_ICD "%s", entry), "registered",
                              fs_missing(entry) ? "missing" : "replaced"});
    survey.now = survey.last;
    survey.now.vendors = vendors;
    survey.now.depends_on = now.depends_on;
    survey.now.watched = strv_concat(own_paths(generation, prefix), now.paths);
    survey.now.stamp = stamp_exact(survey.now.watched);
    survey.now.lasting_stamp = stamp_lasting(survey.now.watched, prefix);
    return survey;
}

void survey_update(struct survey *survey, const struct verification *verification,
                   struct tally tally)
{
    const struct failure broken = failure_after(survey->last.broken, tally.passed, tally.broken);
    struct proof proof = broken.why ? survey->last : survey->now;
    proof.broken = broken;
    proof.flaw = failure_after(survey->last.flaw, tally.passed, tally.flaw);
    proof.suite_passed |=
        tally.passed >= (survey->suite_passed_elsewhere ? WEIGHT_QUICK : WEIGHT_SUITE);
    if (tally.passed && !broken.why) {
        proof.time = str_time(time(NULL));
        proof.platform = verification->platform;
        proof.checks = verification->checks;
        /* A slow run does not become the measure, or its warning would come only once. */
        if (!verification->slow)
            proof.rates = verification->checks;
    }
    survey->last = proof;
}

bool proof_holds(const struct proof *proof)
{
    if (!proof || !proof->time || proof->broken.why ||
        !str_eq(proof->recipes_stamp, stamp_recipes()))
        return false;
    return str_eq(proof->stamp, stamp_exact(proof->watched)) ||
           str_eq(proof->lasting_stamp, stamp_lasting(proof->watched, proof->prefix));
}
