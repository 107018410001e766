#include "cli/cli.h"
#include "doctor/fit.h"
#include "terminal/findings.h"
#include "workflow/inspection.h"

static bool check_options(const struct options *options, struct error *err)
{
    if (options->arguments.count && (options->fix || options->sysroot))
        return FAIL(err, ERROR_INPUT, "Run the two apart.", "%s cannot go with a command to watch",
                    options->fix ? "--fix" : "--sysroot");
    if (options->fix && options->sysroot)
        return FAIL(err, ERROR_INPUT, "Leave out --fix to look at that root.",
                    "--fix repairs only this machine, and cannot go with --sysroot");
    if (options->fix && (options->report || options->application))
        return FAIL(err, ERROR_INPUT, "Run --fix first.", "--fix cannot go with %s",
                    options->report ? "--report" : "--for");
    return options->fix || !options->dry_run ||
           FAIL(err, ERROR_INPUT, "Without --fix, doctor changes nothing.",
                "--dry-run needs --fix");
}

/* What is wrong with the machine, and then the verdicts. */
static finding_list for_application(const struct application *application,
                                    const struct inspection *inspection)
{
    finding_list findings = {0};
    FOR_EACH (finding, inspection->diagnosis.findings) {
        PUSH(findings, *finding);
        findings.items[findings.count - 1].detail |=
            finding->severity < SEVERITY_NOTE && !str_eq(finding->id, "program-works");
    }
    const finding_list verdicts =
        application_fit(application, &inspection->planning.facts, inspection->diagnosis.platforms);
    FOR_EACH (verdict, verdicts)
        PUSH(findings, *verdict);
    return findings;
}

bool command_doctor(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    struct application application = {0};
    struct inspection inspection;
    if (!check_options(options, err) ||
        (options->application &&
         !application_find(context->config, options->application, &application, err)) ||
        !inspection_make(context, &inspection, err) ||
        (options->fix && !command_doctor_fix(context, &inspection, err)))
        return false;
    inspection_add_remarks(&inspection, application.skipped, application.remarks);
    finding_list findings = inspection.diagnosis.findings;
    if (options->application)
        findings = for_application(&application, &inspection);
    if (options->report)
        command_doctor_report(context, &inspection, findings);
    else if (!options->fix)
        findings_show(context, findings);
    size_t errors = 0;
    FOR_EACH (finding, findings)
        errors += finding->severity == SEVERITY_ERROR && !finding->detail;
    json_object_set_new(context->json, "ok", json_boolean(!errors));
    return !errors || FAIL(err, ERROR_FAILED, errors > 1 ? "Start with the first." : NULL,
                           "doctor found %zu error%s", errors, errors > 1 ? "s" : "");
}
