#include "workflow/shortfall.h"

#include "base/fs.h"
#include "knowledge/words.h"
#include "terminal/findings.h"
#include "workflow/verdict.h"

enum {
    FIXES_SHOWN = 3,
};

struct shortfall shortfall_find(const struct context *context, const struct generation *generation,
                                const struct facts *facts)
{
    if (generation->unreadable)
        return (struct shortfall){0};
    const strv options = generation->receipt.options;
    strv folders = {0};
    for (size_t i = 0; i + 1 < options.count; i += 2)
        if (str_eq(options.items[i], "--recipes") && fs_exists(options.items[i + 1]))
            PUSH(folders, options.items[i + 1]);
    /* A user's recipe that cannot be read is for the next install to refuse. */
    struct recipes recipes = {0};
    struct error ignored = {0};
    if (!recipes_load(context->config, folders, &recipes, &ignored)) {
        recipes = (struct recipes){0};
        recipes_load(NULL, (strv){0}, &recipes, &ignored);
    }
    return shortfall_of(&generation->receipt, &recipes, facts);
}

const char *shortfall_count(fix_list fixes)
{
    return str_fmt("lacks %zu fix%s", fixes.count, fixes.count == 1 ? "" : "es");
}

static strv faults_of(const struct context *context, fix_list fixes)
{
    const struct options *options = &context->options;
    const bool all = options->verbose || options->json || options->report;
    const size_t shown = all || fixes.count <= FIXES_SHOWN + 1 ? fixes.count : FIXES_SHOWN;
    strv lines = {0};
    for (size_t i = 0; i < shown; i++)
        PUSH(lines, fixes.items[i].wrong);
    if (shown < fixes.count)
        PUSH(lines, str_fmt("And %zu more: '%s --verbose' lists them.", fixes.count - shown,
                            places_command(context, "status")));
    return lines;
}

struct finding shortfall_finding(const struct context *context, const struct generation *generation,
                                 const struct shortfall *shortfall, const struct proof *proof)
{
    const strv values =
        WITH("number", str_fmt("%ld", generation->number), "prefix", context->places.prefix,
             "lacks", shortfall_count(shortfall->fixes), "release", shortfall->release, "version",
             generation->receipt.choices.pocl.version);
    struct finding finding = finding_worded(
        shortfall->other_release ? "install-outdated.other-release" : "install-outdated",
        SEVERITY_WARNING, values);
    finding.evidence = faults_of(context, shortfall->fixes);
    strv install = verdict_install(context, generation);
    if (shortfall->other_release)
        install = strv_concat(install, STRV("--set", str_fmt("pocl=%s", shortfall->release)));
    if (shortfall->overridden) {
        finding.advice = (strv){0};
        finding_amend(&finding, "install-outdated.overridden", values);
    }
    if (proof->flaw.why)
        finding.follows = STRV(proof->flaw.why);
    finding.fix = strv_command(install);
    return finding;
}

void shortfall_answer(const struct context *context, fix_list fixes)
{
    json_object_set_new(context->json, "missing_fixes",
                        record_encode_all(&fix_record, fixes.items, fixes.count));
}

void shortfall_tell(const struct context *context, const struct generation *generation,
                    const struct shortfall *shortfall, const struct proof *proof)
{
    shortfall_answer(context, shortfall->fixes);
    if (!shortfall->fixes.count)
        return;
    const struct finding finding = shortfall_finding(context, generation, shortfall, proof);
    json_object_set_new(context->json, "warning", finding_json(&finding));
    if (!context->options.json)
        finding_print(&finding, false);
    fflush(stdout);
}

void shortfall_tell_active(const struct context *context, const struct planning *planning)
{
    const struct installed *installed = &planning->request.installed;
    shortfall_tell(context, installed->generation, &installed->shortfall, &planning->survey.last);
}
