#include "workflow/verdict.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/sha256.h"
#include "base/typed.h"
#include "verify/stamp.h"

#include <sys/param.h>

static strv options_of(const struct receipt *receipt)
{
    /* An older receipt has only the choices. */
    if (!receipt->depends_on.count)
        return STRV("--profile", receipt->profile, "--set",
                    str_fmt("devices=%s", strv_join(receipt->build.devices, ",")));
    strv options = {0};
    for (size_t i = 0; i + 1 < receipt->options.count; i += 2) {
        /* An LLVM, a toolkit or recipes that are gone can no longer be asked for. */
        const strv option = strv_from(receipt->options.items + i, 2);
        const strv place =
            str_match(strv_join(option, " "), "^(--set llvm=|--set cuda=|--recipes )(/.*)");
        if (!place.count || fs_exists(place.items[2]))
            options = strv_concat(options, option);
    }
    FOR_EACH (test, receipt->accepted_failures)
        options = strv_concat(options, STRV("--accept-failure", *test));
    return options;
}

strv verdict_install(const struct context *context, const struct generation *generation)
{
    strv command = STRV("clsetup", "install");
    if (!generation->unreadable)
        command = strv_concat(command, options_of(&generation->receipt));
    return strv_concat(command, places_install_options(context));
}

/* The install that made the active generation, or else the newest one that can be read. */
static strv install_command(const struct context *context, const struct plan_request *request)
{
    const struct generation *model = request->installed.generation;
    if (model->unreadable)
        FOR_EACH (generation, request->store.generations)
            model = generation->unreadable ? model : generation;
    return verdict_install(context, model);
}

/* The import that made the active generation, while its archive can be had and would fit. */
static const char *import_command(const struct context *context, const struct planning *planning)
{
    const struct origin *origin = &planning->request.installed.generation->receipt.origin;
    if (!origin->from || !origin->sha256 || planning->survey.health.fault == FAULT_OLD_DRIVER)
        return NULL;
    if (!typed_is_url(origin->from) && !str_eq(sha256_file(origin->from), origin->sha256))
        return NULL;
    return strv_command(
        strv_concat(STRV("clsetup", "install", "--from", origin->from, "--sha256", origin->sha256),
                    places_install_options(context)));
}

/* A package that is installed but has lost a file is not installed again by an install. */
static const char *reinstall_command(strv lost)
{
    const struct manager *manager = packages_manager_here();
    if (!manager || !manager->reinstall)
        return NULL;
    const strv names = packages_owning(manager, lost, &(struct journal){0});
    return names.count ? as_root(strv_command(manager_command(manager->reinstall, names))) : NULL;
}

static bool container_lacks_gpu(const struct planning *planning)
{
    const struct survey *survey = &planning->survey;
    return survey->health.fault == FAULT_NO_DRIVER && survey->driver_missing &&
           planning->facts.wsl.container;
}

const char *verdict_repair(const struct context *context, const struct planning *planning,
                           const struct verification *verification)
{
    const struct health *health = &planning->survey.health;
    const strv install = install_command(context, &planning->request);
    if (verification && verification->rival)
        return as_root_set_aside(verification->rival);
    if (verification)
        return strv_command(strv_concat(install, STRV("--rebuild")));
    if (container_lacks_gpu(planning))
        return "docker run --gpus all IMAGE";
    if (planning->driver_cause.id)
        return planning->driver_cause.fix;
    if (health->fault == FAULT_UNKNOWN)
        return NULL;
    if (!health->fault && planning->survey.entry == ENTRY_UNLISTED)
        return as_root(strv_command(STRV("chmod", "a+rx", context->places.vendors)));
    /* A driver that was replaced while it ran works again after a restart. */
    if (health->fault == FAULT_NO_DRIVER)
        return planning->facts.wsl.version ? "wsl.exe --shutdown" : as_root("reboot");
    const char *again = import_command(context, planning) ?: strv_command(install);
    return reinstall_command(health->lost) ?: again;
}

static strv advice_for(const struct planning *planning, const char *otherwise)
{
    const struct finding *cause = &planning->driver_cause;
    if (container_lacks_gpu(planning))
        return STRV("This container was started without a GPU.");
    if (cause->id)
        return strv_concat(STRV(cause->message), cause->advice);
    if (planning->survey.health.fault == FAULT_NO_DRIVER)
        return STRV("If a restart does not help, install NVIDIA's driver again; under WSL, on the "
                    "Windows side.");
    return str_split(planning->survey.health.fault == FAULT_UNKNOWN ? SILENCE_HINT : otherwise,
                     "\n");
}

bool verdict_broken(const struct context *context, const struct planning *planning, const char *why,
                    const char *repair, struct error *err)
{
    const bool unknown = state_of(&planning->survey).verdict == VERDICT_UNKNOWN;
    json_object_set_new(context->json, "verdict", json_string(unknown ? "unknown" : "broken"));
    json_object_set_new(context->json, "repair", json_of_text(repair));
    strv hints = advice_for(planning, err->hint);
    if (repair)
        PUSH(hints, str_fmt("Repair it with:\n  %s", repair));
    return FAIL(err, ERROR_FAILED, strv_join(hints, "\n"), "generation %ld in %s %s: %s",
                planning->request.store.current, context->places.prefix,
                unknown ? "cannot be checked" : "is broken", why);
}

const char *verdict_recheck(const struct context *context, struct failure failure)
{
    const char *verify = places_command(context, "verify");
    if (failure.weight == WEIGHT_SUITE)
        return verify;
    return str_fmt("%s %s", verify, failure.weight == WEIGHT_QUICK ? "--quick" : "--all");
}

bool verdict_clear(const struct context *context, const struct planning *planning,
                   struct error *err)
{
    const struct failure failure = state_of(&planning->survey).failure;
    if (!failure.why)
        return true;
    const char *recheck = verdict_recheck(context, failure);
    json_object_set_new(context->json, "recheck", json_of_text(recheck));
    err->hint = str_fmt("%s\nAn earlier run found that. It stands until this passes:\n  %s",
                        err->hint ?: "", recheck);
    /* A quick check is soon repeated, and then names the repair for its own cause. */
    const char *repair = failure.weight == WEIGHT_QUICK
                             ? NULL
                             : verdict_repair(context, planning, &(struct verification){0});
    return verdict_broken(context, planning, failure.why, repair, err);
}

bool verdict_has_news(const struct planning *planning)
{
    FOR_EACH (fix, planning->request.installed.shortfall.fixes)
        if (!fixes_have(planning->survey.last.told, fix->name))
            return true;
    return false;
}

void verdict_save(const struct context *context, const struct planning *planning)
{
    struct proof proof = planning->survey.last;
    const bool at_login = context->options.if_changed;
    if (at_login)
        proof.told = planning->request.installed.shortfall.fixes;
    proof.recipes_stamp = at_login || !verdict_has_news(planning) ? stamp_recipes() : NULL;
    struct error err = {0};
    if (!proof_save(context->places.proofs, proof.prefix, &proof, &err))
        journal_say(&context->journal, EVENT_WARNING, "this result is not remembered: %s",
                    err.message);
}

/* The lightest run that does that check as this one did. */
static enum weight weight_of(const struct run *run, const char *check)
{
    const bool suite = str_eq(check, "suite");
    if (run->full_suite && (suite || str_eq(check, "maths")))
        return WEIGHT_ALL;
    return suite ? WEIGHT_SUITE : WEIGHT_QUICK;
}

/* Empty for a run that was cut off by something other than a check, such as a full disk. */
static struct tally tally_of(const struct run *run, bool ok, const struct error *err)
{
    struct tally tally = {0};
    if (run->known_fault)
        tally.flaw = (struct failure){run->known_fault, weight_of(run, "maths")};
    FOR_EACH (check, run->verification.checks) {
        const enum weight weight = weight_of(run, check->name);
        if (str_eq(check->status, "fail"))
            tally.broken = (struct failure){err->message, MAX(tally.broken.weight, weight)};
        else if (ok)
            tally.passed = MAX(tally.passed, weight);
        else if (str_eq(check->status, "skip"))
            tally.passed = WEIGHT_QUICK;
    }
    return tally;
}

void verdict_record(const struct context *context, struct planning *planning, const struct run *run,
                    bool ok, struct error *err)
{
    const struct tally tally = tally_of(run, ok, err);
    if (interrupt_pending() || !(tally.passed || tally.broken.why))
        return;
    /* Another run may have found something since this one began. */
    struct proof *last = &planning->survey.last;
    const struct proof saved = proof_of(context->places.proofs, context->places.prefix,
                                        planning->request.installed.generation);
    last->broken = failure_after(saved.broken, WEIGHT_NONE, last->broken);
    last->flaw = failure_after(saved.flaw, WEIGHT_NONE, last->flaw);
    planning->survey.now.suite_passed = last->suite_passed |= saved.suite_passed;
    survey_update(&planning->survey, &run->verification, tally);
    verdict_save(context, planning);
    if (!tally.broken.why)
        return;
    const struct failure standing = planning->survey.last.broken;
    if (standing.weight > tally.broken.weight)
        PUSH(err->details, str_fmt("an earlier failure stands too, until '%s' passes: %s",
                                   verdict_recheck(context, standing), standing.why));
    verdict_broken(context, planning, err->message,
                   verdict_repair(context, planning, &run->verification), err);
}
