/* `doctor --fix` */
#include "cli/cli.h"
#include "terminal/findings.h"
#include "terminal/screen.h"
#include "workflow/execute.h"
#include "workflow/inspection.h"

static bool repair(struct context *context, struct inspection *inspection, struct error *err)
{
    struct planning *planning = &inspection->planning;
    struct plan_request *request = &planning->request;
    const struct diagnosis *diagnosis = &inspection->diagnosis;
    if (inspection->store_error.message) {
        *err = inspection->store_error;
        return false;
    }
    request->closed_folders = places_closed(diagnosis->repairs, (strv){0});
    /* Root is not asked for only to keep the record. */
    if (!request->store.exists && !context->options.prefix && !request->closed_folders.count &&
        !diagnosis->packages.count) {
        context->options.user = true;
        if (!places_choose(context, false, err))
            return false;
    }
    request->places = context->places;
    request->store_needs_root = places_need_root(context, (strv){0});
    planning->plan =
        plan_repairs(&planning->facts, request, diagnosis->packages, diagnosis->repairs);
    planning->simulation = "It is simulated first, and refused if it would remove a package.";
    screen_tell(&context->options, STRV(""));
    return execute_plain(context, planning, true, err);
}

static strv what_was_done(const struct diagnosis *diagnosis, const char *uninstall)
{
    strv lines = {0};
    PUSH(lines, "");
    if (diagnosis->packages.count)
        PUSH(lines, str_fmt("The packages are installed, and '%s' leaves them there.", uninstall));
    if (diagnosis->repairs.count)
        PUSH(lines, str_fmt("The changes to entries are made, and '%s' undoes them.", uninstall));
    PUSH(lines, "Now:");
    return lines;
}

bool command_doctor_fix(struct context *context, struct inspection *inspection, struct error *err)
{
    const struct options *options = &context->options;
    findings_show(context, inspection->diagnosis.findings);
    if (!inspection->diagnosis.repairs.count && !inspection->diagnosis.packages.count) {
        json_object_set_new(context->json, "steps", json_array());
        screen_tell(options, STRV("There is nothing here that --fix can repair."));
        return true;
    }
    if (!repair(context, inspection, err))
        return false;
    if (options->dry_run)
        return true;
    screen_tell(options,
                what_was_done(&inspection->diagnosis, places_command(context, "uninstall")));
    if (!inspection_make(context, inspection, err))
        return false;
    findings_show(context, inspection->diagnosis.findings);
    return true;
}
