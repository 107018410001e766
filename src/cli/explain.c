#include "knowledge/explain.h"
#include "base/fs.h"
#include "cli/cli.h"
#include "terminal/findings.h"
#include "terminal/screen.h"

#include <fcntl.h>
#include <unistd.h>

static bool explain_file(const struct knowledge *knowledge, const char *path,
                         finding_list *findings, struct error *err)
{
    if (str_eq(path, "-"))
        return explain_log(knowledge, STDIN_FILENO, "the standard input", findings, err);
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const bool ok =
        fd < 0 ? FAIL_ERRNO(err, "read", path) : explain_log(knowledge, fd, path, findings, err);
    if (!ok && !interrupt_pending())
        err->kind = ERROR_INPUT;
    return ok;
}

/* People leave out the minus, and word processors make it a dash. */
static finding_list explain_code(const struct knowledge *knowledge, const char *word)
{
    word = str_replace(str_replace(str_trim(word), "\u2212", "-"), "\u2013", "-");
    const finding_list found = explain_word(knowledge, word);
    return found.count ? found : explain_word(knowledge, str_fmt("-%s", word));
}

static bool explain_argument(const struct knowledge *knowledge, const char *text,
                             finding_list *findings, struct error *err)
{
    *findings = explain_code(knowledge, text);
    if (findings->count)
        return true;
    if (str_eq(text, "-") || fs_exists(text))
        return explain_file(knowledge, text, findings, err);
    *findings = explain_typed(knowledge, text);
    if (findings->count || (str_has(text, " ") && !str_match(text, "\\.(log|txt)$").count))
        return true;
    strv names = {0};
    FOR_EACH (status, knowledge->statuses)
        PUSH(names, status->rule.label);
    return FAIL(err, ERROR_INPUT,
                str_guess(text, names) ?: "Give a code such as -1001, its name, or a log file.",
                "'%s' is no status that clsetup knows, and no file", text);
}

bool command_explain(struct context *context, struct error *err)
{
    const strv arguments = context->options.arguments;
    struct knowledge knowledge;
    if (!knowledge_load(context->config, &knowledge, err))
        return false;
    if (!arguments.count && isatty(STDIN_FILENO))
        fputs("Paste the log, and then press Ctrl-D.\n", stderr);
    /* Several codes or files are each their own; other words are one message without quotes. */
    bool apart = true;
    FOR_EACH (word, arguments)
        apart = apart && (explain_code(&knowledge, *word).count || fs_exists(*word));
    const strv texts = arguments.count && apart
                           ? arguments
                           : STRV(arguments.count ? strv_join(arguments, " ") : "-");
    finding_list all = {0};
    FOR_EACH (text, texts) {
        finding_list findings = {0};
        if (!explain_argument(&knowledge, *text, &findings, err))
            return false;
        FOR_EACH (finding, findings)
            PUSH(all, *finding);
    }
    findings_show(context, all);
    if (!all.count)
        screen_tell(&context->options, STRV("clsetup knows no error in this. To look at the "
                                            "machine, and at the program as it runs:",
                                            "  clsetup doctor", "  clsetup doctor -- PROGRAM"));
    return true;
}
