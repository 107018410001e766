#include "terminal/findings.h"

#include "base/text.h"
#include "knowledge/explain.h"
#include "terminal/screen.h"

static bool is_plain(const struct finding *finding)
{
    return finding->severity == SEVERITY_OK && !finding->verdict;
}

static void print_command(const char *command)
{
    if (command)
        printf("  $ %s\n", paint(stdout, CYAN, command));
}

void finding_print(const struct finding *finding, bool verbose)
{
    const char *id = is_plain(finding) ? "" : str_fmt(" [%s]", finding->id);
    print_paragraph(stdout, str_fmt("%s: ", severity_name(finding->severity)),
                    str_fmt("%s%s", finding->message, id));
    if (verbose || !is_plain(finding))
        FOR_EACH (line, finding->evidence)
            print_paragraph(stdout, "  | ", *line);
    FOR_EACH (line, finding->follows)
        print_paragraph(stdout, "  so: ", *line);
    if (finding->verdict)
        print_command(finding->fix);
    FOR_EACH (line, finding->advice)
        print_paragraph(stdout, "  ", *line);
    if (finding->repair)
        print_paragraph(stdout, "  repair: ", finding->repair);
    if (!finding->verdict)
        print_command(finding->fix);
}

void findings_show(const struct context *context, finding_list findings)
{
    const struct options *options = &context->options;
    json_object_set_new(context->json, "findings", findings_json(findings));
    bool gap = false;
    FOR_EACH (finding, findings) {
        if (options->json || (finding->detail && !options->verbose))
            continue;
        if (gap)
            putchar('\n');
        finding_print(finding, options->verbose);
        gap = !is_plain(finding);
    }
    fflush(stdout);
}

/* Indented, it is code whatever it holds. */
static void add_block(strv *lines, strv block)
{
    FOR_EACH (line, block)
        PUSH(*lines, str_fmt("    %s", text_shown(*line)));
    if (block.count)
        PUSH(*lines, "");
}

static const char *prose(const char *text)
{
    text = text_shown(text);
    const strv marks = STRV("\\", "<", "*", "_", "`", "~");
    FOR_EACH (mark, marks)
        text = str_replace(text, *mark, str_fmt("\\%s", *mark));
    return text;
}

const char *findings_markdown(finding_list findings)
{
    strv lines = STRV("## clsetup doctor", "");
    FOR_EACH (finding, findings) {
        PUSH(lines, str_fmt("**%s** `%s`: %s\n", severity_name(finding->severity), finding->id,
                            prose(finding->message)));
        strv block = strv_concat(finding->evidence, (strv){0});
        FOR_EACH (effect, finding->follows)
            PUSH(block, str_fmt("so: %s", *effect));
        if (finding->fix)
            PUSH(block, str_fmt("$ %s", finding->fix));
        add_block(&lines, block);
    }
    return strv_join(lines, "\n");
}

void findings_explain_failure(const struct context *context, struct error *err)
{
    struct knowledge knowledge;
    if (!err->output.count || !knowledge_load(context->config, &knowledge, &(struct error){0}))
        return;
    const finding_list findings = explain_output(&knowledge, err->output);
    strv hints = {0};
    FOR_EACH (finding, findings) {
        hints = strv_concat(strv_concat(hints, STRV(finding->message)), finding->advice);
        /* An install is what has just failed. */
        if (finding->fix && !str_starts(finding->fix, "clsetup install") &&
            !str_starts(finding->fix, "clsetup compile"))
            PUSH(hints, str_fmt("  %s", finding->fix));
    }
    if (!findings.count)
        return;
    err->hint = strv_join(strv_concat(hints, str_split(err->hint, "\n")), "\n");
    json_object_set_new(context->json, "findings", findings_json(findings));
}
