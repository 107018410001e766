#include "workflow/inspection.h"

#include "base/fs.h"
#include "knowledge/words.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

static struct own_install own_install(const struct context *context,
                                      const struct planning *planning)
{
    const struct generation *generation = planning->request.installed.generation;
    if (!generation)
        return (struct own_install){0};
    const struct state state = state_of(&planning->survey);
    const char *rebuild = verdict_repair(context, planning, &(struct verification){0});
    return (struct own_install){
        .prefix = context->places.prefix,
        .entry = entry_target(context->places.prefix),
        .cpu_only = !generation->unreadable && !strv_has(generation->receipt.build.devices, "cuda"),
        .problem = state.problem,
        .unsure = state.fault == FAULT_UNKNOWN,
        .blames_driver = state.fault == FAULT_NO_DRIVER,
        .repair = state.problem ? verdict_repair(context, planning, NULL) : NULL,
        .last_failure = state.failure.why,
        .flawed = planning->survey.last.flaw.why,
        .rebuild = rebuild,
        .recheck = verdict_recheck(context, state.failure),
        .use = str_fmt("eval \"$(%s)\"", places_command(context, "env")),
    };
}

/* With --vendors, the store is judged by where it is registered, as without. */
static bool read_store(struct context *context, struct inspection *inspection)
{
    struct options *options = &context->options;
    const char *vendors = options->vendors;
    options->vendors = NULL;
    const bool ok =
        places_read_store(context, &inspection->planning.request.store, &inspection->store_error);
    options->vendors = vendors;
    return ok;
}

static void add_warning(struct inspection *inspection, const char *label, const char *problem,
                        const char *hints)
{
    struct finding finding = finding_worded(label, SEVERITY_WARNING, WITH("problem", problem));
    finding.advice = strv_concat(finding.advice, str_split(hints, "\n"));
    PUSH(inspection->diagnosis.findings, finding);
}

void inspection_add_remarks(struct inspection *inspection, error_list skipped, strv remarks)
{
    FOR_EACH (problem, skipped)
        add_warning(inspection, "config-refused", problem->message, problem->hint);
    FOR_EACH (remark, remarks)
        add_warning(inspection, "config-doubtful", *remark, NULL);
}

bool inspection_make(struct context *context, struct inspection *inspection, struct error *err)
{
    const struct options *options = &context->options;
    struct planning *planning = &inspection->planning;
    const char *fix = places_command(context, "doctor");
    struct knowledge knowledge;
    struct watched_program program = {0};
    *inspection = (struct inspection){0};
    struct error unread = {0};
    if (!(knowledge_load(context->config, &knowledge, &unread) ||
          knowledge_load(NULL, &knowledge, err)) ||
        (options->arguments.count && !inspection_watch(context, &knowledge, &program, err)))
        return false;
    const bool stored = !options->sysroot && read_store(context, inspection);
    /* The look comes first, so that it does not ask for the tools of a build. */
    if (!planning_look(context, planning, err) || !planning_load_some(context, planning, err) ||
        (stored && !planning_survey(context, planning, err)))
        return false;
    const struct doctor_request request = {
        .facts = &planning->facts,
        .catalog = &planning->catalog,
        .knowledge = &knowledge,
        .sysroot = options->sysroot ? fs_realpath(options->sysroot) : NULL,
        .vendors = options->vendors,
        .fix =
            str_fmt("%s --fix%s", fix,
                    options->vendors ? str_fmt(" --vendors %s", str_quote(options->vendors)) : ""),
        .own = own_install(context, planning),
        .program = program.watch ? &program : NULL,
    };
    if (!doctor_examine(&request, &inspection->diagnosis, err))
        return false;
    if (unread.message)
        PUSH(planning->catalog.recipes.skipped, unread);
    inspection_add_remarks(inspection, planning->catalog.recipes.skipped,
                           catalog_remarks(&planning->catalog));
    const struct installed *installed = &planning->request.installed;
    if (installed->shortfall.fixes.count)
        PUSH(inspection->diagnosis.findings,
             shortfall_finding(context, installed->generation, &installed->shortfall,
                               &planning->survey.last));
    if (planning->request.store.changes.damage && !inspection->store_error.message)
        add_warning(inspection, "store-record-damaged", planning->request.store.changes.damage,
                    NULL);
    if (inspection->store_error.message)
        add_warning(inspection, "store-unreadable", inspection->store_error.message,
                    inspection->store_error.hint);
    if (!program.watch)
        inspection->diagnosis.findings = findings_sorted(inspection->diagnosis.findings);
    return true;
}
