#include "cli/verdict.h"

#include "base/env.h"
#include "base/fs.h"
#include "detect/detect.h"

static strv options_of(const struct receipt *receipt)
{
    /* An older receipt has only the choices. */
    if (!receipt->depends_on.count)
        return STRV("--profile", receipt->profile, "--set",
                    str_fmt("devices=%s", strv_join(receipt->build.devices, ",")));
    strv options = {0};
    for (size_t i = 0; i + 1 < receipt->options.count; i += 2) {
        /* An LLVM or a toolkit that is gone can no longer be asked for. */
        const strv place = str_match(receipt->options.items[i + 1], "^(llvm|cuda)=(/.*)");
        if (!place.count || fs_exists(place.items[2]))
            options = strv_concat(options, strv_from(receipt->options.items + i, 2));
    }
    FOR_EACH (test, receipt->accepted_failures)
        options = strv_concat(options, STRV("--accept-failure", *test));
    return options;
}

/* The install that made the active generation, or else the newest one that can be read. */
static strv install_command(const struct context *context, const struct plan_request *request)
{
    const struct generation *model = request->installed.generation;
    if (model->unreadable)
        FOR_EACH (generation, request->store.generations)
            model = generation->unreadable ? model : generation;
    strv command = STRV("clsetup", "install");
    if (!model->unreadable)
        command = strv_concat(command, options_of(&model->receipt));
    command = strv_concat(command, places_options(context));
    const struct places *places = &context->places;
    const char *usual =
        context->options.user ? path_join(places->prefix, "vendors") : SYSTEM_VENDORS;
    return str_eq(places->vendors, usual)
               ? command
               : strv_concat(command, STRV("--vendors", places->vendors));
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

const char *verdict_problem(const struct context *context, const struct planning *planning)
{
    const struct survey *survey = &planning->survey;
    if (survey->health.fault || survey->registered)
        return survey->health.problem;
    return str_fmt("programs cannot find it, because %s does not lead to it",
                   path_join(context->places.vendors, ICD_NAME));
}

static bool has_no_driver(const struct planning *planning)
{
    return planning->survey.health.fault == FAULT_NO_DRIVER &&
           str_eq(planning->facts.driver.status, "missing");
}

static bool container_lacks_gpu(const struct planning *planning)
{
    return has_no_driver(planning) && planning->facts.wsl.container;
}

bool verdict_awaits_driver(const struct planning *planning)
{
    const struct survey *survey = &planning->survey;
    return has_no_driver(planning) && survey->registered && !survey->last.time &&
           !survey->last.broken;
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
    /* A driver that was replaced while it ran works again after a restart. */
    if (health->fault == FAULT_NO_DRIVER)
        return planning->facts.wsl.version ? "wsl.exe --shutdown" : as_root("reboot");
    return reinstall_command(health->lost) ?: strv_command(install);
}

bool verdict_broken(const struct context *context, const struct planning *planning, const char *why,
                    const char *repair, struct error *err)
{
    json_object_set_new(context->json, "verdict", json_string("broken"));
    json_object_set_new(context->json, "repair", json_of_text(repair));
    const char *advice = planning->survey.health.fault == FAULT_NO_DRIVER
                             ? "If a restart does not help, install NVIDIA's driver again; under "
                               "WSL, on the Windows side."
                             : err->hint;
    if (container_lacks_gpu(planning))
        advice = "This container was started without a GPU.";
    return FAIL(err, ERROR_FAILED,
                str_fmt("%s%sRepair it with:\n  %s", advice ?: "", advice ? "\n" : "", repair),
                "generation %ld in %s is broken: %s", planning->request.store.current,
                context->places.prefix, why);
}

void verdict_record(const struct context *context, const struct planning *planning,
                    const struct verification *verification, bool ok, struct error *err)
{
    bool failed = false;
    bool skipped = false;
    FOR_EACH (check, verification->checks) {
        failed = failed || str_eq(check->status, "fail");
        skipped = skipped || str_eq(check->status, "skip");
    }
    /* Ctrl-C or a full disk says nothing of the install. */
    if (interrupt_pending() || !(failed || skipped || (ok && verification->checks.count)))
        return;
    survey_save(&planning->survey, verification, failed ? err->message : NULL,
                context->places.proofs, &context->journal);
    if (failed)
        verdict_broken(context, planning, err->message,
                       verdict_repair(context, planning, verification), err);
}
