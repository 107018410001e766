/* `clsetup` alone: where this machine stands, and what to run. */
#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/inspection.h"
#include "workflow/shortfall.h"

static const char *install_summary(const struct context *context,
                                   const struct inspection *inspection)
{
    const struct installed *installed = &inspection->planning.request.installed;
    const struct generation *generation = installed->generation;
    if (!generation)
        return inspection->store_error.message ?: "none by clsetup";
    const struct state state = state_of(&inspection->planning.survey);
    const char *word = verdict_word(state.verdict);
    if (state.awaits_driver)
        word = "unverified, and there is no NVIDIA driver here";
    else if (state.verdict == VERDICT_VERIFIED && state.changed)
        word = "verified before a change";
    if (installed->shortfall.fixes.count)
        word = str_fmt("%s, %s", word, shortfall_count(installed->shortfall.fixes));
    return str_fmt("PoCL %s, generation %ld in %s, %s",
                   generation->receipt.choices.pocl.version ?: "?", generation->number,
                   context->places.prefix, word);
}

bool command_overview(struct context *context, struct error *err)
{
    struct inspection inspection;
    if (!inspection_make(context, &inspection, err))
        return false;
    const struct installed *installed = &inspection.planning.request.installed;
    const finding_list findings = inspection.diagnosis.findings;
    print_paragraph(stdout, "Machine  ", machine_summary(&inspection.planning.facts));
    print_paragraph(stdout, "Install  ", install_summary(context, &inspection));
    /* The gravest comes first. */
    const struct finding *error = findings_count(findings, SEVERITY_ERROR) ? findings.items : NULL;
    const char *lead = "Verdict  ";
    FOR_EACH (finding, findings) {
        if (error ? finding != error : !str_eq(finding->id, "device-works"))
            continue;
        print_paragraph(stdout, lead, finding->message);
        lead = "         ";
    }
    if (installed->shortfall.fixes.count) {
        putchar('\n');
        shortfall_tell_active(context, &inspection.planning);
    }
    tip_list tips = {0};
    if (error && error->fix)
        PUSH(tips, {error->fix, "start with this"});
    if (!error && installed->needs_checks)
        PUSH(tips, {places_command(context, "verify"), "prove that the install works"});
    if (error || findings_count(findings, SEVERITY_WARNING))
        PUSH(tips, {places_command(context, "doctor"), "all that is wrong, and what to do"});
    if (!error)
        PUSH(tips, {"clsetup bench", "how fast the device is"});
    PUSH(tips, {"clsetup --help", "all commands"});
    putchar('\n');
    print_tips("Next:", tips);
    return true;
}
