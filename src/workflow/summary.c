/* A plan, for people and as JSON. */
#include "base/text.h"
#include "terminal/screen.h"
#include "workflow/planning.h"

#include <string.h>

const char *machine_summary(const struct facts *facts)
{
    strv parts =
        STRV(str_fmt("%s%s%s", facts->distro.name ?: "an unknown distro",
                     facts->wsl.container ? " in a container" : "",
                     facts->wsl.version ? str_fmt(" under WSL%ld", facts->wsl.version) : ""));
    FOR_EACH (gpu, facts->gpus)
        PUSH(parts, gpu->name);
    return strv_join(parts, ", ");
}

const char *origin_summary(const struct receipt *receipt)
{
    return str_fmt("%s, built on %.10s on %s", receipt->origin.from, receipt->origin.built ?: "?",
                   machine_summary(&receipt->facts));
}

json_t *origin_json(const struct receipt *receipt)
{
    return receipt && receipt->origin.from ? record_encode(&origin_record, &receipt->origin)
                                           : json_null();
}

static void print_choice(FILE *out, const char *name, const struct choice *choice)
{
    if (choice->version)
        print_paragraph(out, str_fmt("%-9s", name),
                        str_fmt("%s%s: %s", choice->version,
                                choice->path ? str_fmt(" (%s)", choice->path) : "",
                                choice->why ?: ""));
}

static void print_command(FILE *out, const struct plan *plan, strv command)
{
    strv words = {0};
    FOR_EACH (arg, command) {
        /* The work folder is in most arguments; one short name for it keeps them readable. */
        const char *at = plan->work ? strstr(*arg, plan->work) : NULL;
        if (!at) {
            PUSH(words, str_quote(*arg));
            continue;
        }
        const char *before = str_ndup(*arg, (size_t)(at - *arg));
        const char *after = at + strlen(plan->work);
        const char *name = str_eq(str_quote(plan->work), plan->work) ? "$WORK" : "\"$WORK\"";
        PUSH(words, str_fmt("%s%s%s", *before ? str_quote(before) : "", name,
                            *after ? str_quote(after) : ""));
    }
    print_shell_words(out, "      $ ", words);
}

void planning_print_steps(FILE *out, const struct planning *planning, bool whole)
{
    const struct plan *plan = &planning->plan;
    const char *more = "";
    const bool works = plan->work && !plan->generation;
    if (works && whole)
        more = str_fmt(", with WORK=%s", str_quote(plan->work));
    else if (works && !planning->request.import)
        more = " (--dry-run shows their commands)";
    fprintf(out, "%s%s\n", paint(out, BOLD, "Steps"), text_shown(more));
    FOR_EACH (step, plan->steps) {
        print_paragraph(out, str_fmt("%3td. ", step - plan->steps.items + 1),
                        str_fmt("%s%s", step->summary, step->root ? " [root]" : ""));
        if (whole)
            FOR_EACH (command, step->commands)
                print_command(out, plan, *command);
        if (whole || step->kind == STEP_FETCH)
            FOR_EACH (detail, step->details)
                print_paragraph(out, "      ",
                                plan->work ? str_replace(*detail, plan->work, "$WORK") : *detail);
        if (step->kind == STEP_PACKAGES)
            print_paragraph(out, "      ", planning->simulation);
    }
}

void planning_print(FILE *out, const struct planning *planning, bool whole)
{
    const struct plan *plan = &planning->plan;
    print_paragraph(out, "Machine  ", machine_summary(&planning->facts));
    print_paragraph(out, "Profile  ", str_fmt("%s: %s", plan->profile, plan->profile_why));
    const struct import *import = planning->request.import;
    if (import) {
        print_paragraph(out, "Archive  ", origin_summary(&import->receipt));
        print_paragraph(out, "SHA-256  ", import->receipt.origin.sha256);
    }
    print_choice(out, "PoCL", &plan->choices.pocl);
    print_choice(out, "LLVM", &plan->choices.llvm);
    print_choice(out, "CUDA", &plan->choices.cuda);
    if (plan->why_new)
        print_paragraph(out, "Store    ", plan->why_new);
    else if (plan->generation)
        print_paragraph(
            out, "Store    ",
            str_fmt("generation %ld is this build, and stays", plan->generation->number));
    if (plan->generation)
        FOR_EACH (change, planning->survey.changes)
            print_paragraph(out, "Changed  ", drift_text(change));
    fputc('\n', out);
    if (plan->steps.count)
        planning_print_steps(out, planning, whole);
    else
        fputs(plan->generation ? "There is nothing to do.\n" : "There is nothing to install.\n",
              out);
    if (plan->warnings.count || plan->licence)
        fputc('\n', out);
    FOR_EACH (warning, plan->warnings)
        print_paragraph(out, "warning: ", *warning);
    if (plan->licence)
        print_paragraph(
            out, "licence: ",
            str_fmt("%s you to accept NVIDIA's licence, %s",
                    import ? "libdevice, in the archive, needs" : "the CUDA archives need",
                    plan->licence));
}

static json_t *step_json(const struct step *step)
{
    json_t *commands = json_array();
    FOR_EACH (command, step->commands)
        json_array_append_new(commands, json_of_texts(*command));
    return json_pack("{s:s, s:o, s:b, s:o, s:o, s:I}", "kind", step_kind_name(step->kind),
                     "summary", json_of_text(step->summary), "root", step->root, "commands",
                     commands, "details", json_of_texts(step->details), "download_bytes",
                     (json_int_t)step->download_bytes);
}

json_t *planning_steps_json(const struct planning *planning)
{
    json_t *steps = json_array();
    FOR_EACH (step, planning->plan.steps)
        json_array_append_new(steps, step_json(step));
    return steps;
}

json_t *planning_json(const struct planning *planning)
{
    const struct plan *plan = &planning->plan;
    const struct {
        const char *name;
        const struct choice *choice;
    } named[] = {{"pocl", &plan->choices.pocl},
                 {"llvm", &plan->choices.llvm},
                 {"cuda", &plan->choices.cuda}};
    json_t *choices = json_object();
    for (size_t i = 0; i < COUNT(named); i++)
        if (named[i].choice->version)
            json_object_set_new(choices, named[i].name,
                                record_encode(&choice_record, named[i].choice));
    const struct import *import = planning->request.import;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "profile",
                     json_of_text(plan->profile), "choices", choices, "steps",
                     planning_steps_json(planning), "packages", json_of_texts(plan->packages.names),
                     "simulation", json_of_text(planning->simulation), "warnings",
                     json_of_texts(plan->warnings), "licence", json_of_text(plan->licence),
                     "origin", origin_json(import ? &import->receipt : NULL));
}
