/* `clsetup` alone: where this machine stands, and what to run. */
#include "cli/outcome.h"
#include "cli/screen.h"
#include "cli/shortfall.h"
#include "cli/verdict.h"
#include "cli/visit.h"

static const char *install_summary(const struct context *context, const struct visit *visit)
{
    const struct installed *installed = &visit->planning.request.installed;
    const struct generation *generation = installed->generation;
    if (!generation)
        return visit->store_error.message ?: "none by clsetup";
    const struct proof *last = &visit->planning.survey.last;
    const char *state = verdict_word(last);
    if (verdict_awaits_driver(&visit->planning))
        state = "unverified, and there is no NVIDIA driver here";
    else if (verdict_problem(context, &visit->planning))
        state = verdict_fault_word(&visit->planning, &visit->planning.survey.health);
    else if (installed->changed && proof_verifies(last))
        state = "verified before a change";
    if (installed->shortfall.fixes.count)
        state = str_fmt("%s, %s", state, shortfall_count(installed->shortfall.fixes));
    return str_fmt("PoCL %s, generation %ld in %s, %s",
                   generation->receipt.choices.pocl.version ?: "?", generation->number,
                   context->places.prefix, state);
}

bool command_overview(struct context *context, struct error *err)
{
    struct visit visit;
    if (!visit_examine(context, &visit, err))
        return false;
    const struct installed *installed = &visit.planning.request.installed;
    const finding_list findings = visit.diagnosis.findings;
    print_paragraph(stdout, "Machine  ", machine_summary(&visit.planning.facts));
    print_paragraph(stdout, "Install  ", install_summary(context, &visit));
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
        shortfall_tell_active(context, &visit.planning);
    }
    tip_list tips = {0};
    if (error && error->fix)
        PUSH(tips, {error->fix, "start with this"});
    if (!error && installed->generation && (installed->changed || !installed->proven))
        PUSH(tips, {outcome_command(context, "verify"), "prove that the install works"});
    if (error || findings_count(findings, SEVERITY_WARNING))
        PUSH(tips, {outcome_command(context, "doctor"), "all that is wrong, and what to do"});
    if (!error)
        PUSH(tips, {"clsetup bench", "how fast the device is"});
    PUSH(tips, {"clsetup --help", "all commands"});
    putchar('\n');
    print_tips("Next:", tips);
    return true;
}
