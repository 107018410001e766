#include "base/journal.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "base/secret.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SHOWN_LINES = 12,
    SHOWN_WIDTH = 240,
};

bool journal_open(struct journal *journal, const char *dir, const char *command, struct error *err)
{
    char stamp[sizeof("20000101-000000")];
    strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", localtime(&(time_t){time(NULL)}));
    const char *path = str_fmt("%s/%s-%s-%d.log", dir, command, stamp, (int)getpid());
    if (!fs_mkdirs(dir, err))
        return false;
    /* A child may print what is only this user's business. */
    chmod(dir, 0700);
    journal->log = fopen(path, "we");
    if (!journal->log)
        return FAIL_ERRNO(err, "write", path);
    setlinebuf(journal->log);
    journal->log_path = path;
    return true;
}

void journal_emit(const struct journal *journal, const struct event *event)
{
    static const char *const marks[] = {
        [EVENT_BEGIN] = "\n=== ", [EVENT_END] = "=== done: ", [EVENT_FAILED] = "=== failed: ",
        [EVENT_OUTPUT] = "",      [EVENT_NOTE] = "--- ",      [EVENT_WARNING] = "--- warning: ",
    };
    if (journal->log && marks[event->kind])
        fprintf(journal->log, "%s%s\n", marks[event->kind], text_shown(event->text));
    if (journal->observe)
        journal->observe(journal->context, event);
}

void journal_say(const struct journal *journal, enum event_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = str_vfmt(format, args);
    va_end(args);
    journal_emit(journal, &(struct event){.kind = kind, .text = text});
}

static void on_line(void *context, const char *line)
{
    const struct journal *journal = context;
    journal_emit(journal, &(struct event){.kind = EVENT_OUTPUT, .text = line});
    const strv count = str_match(line, "^[[ ]*([0-9]+)/([0-9]+)(]| Test )");
    struct event progress = {.kind = EVENT_PROGRESS, .text = ""};
    if (count.count && str_to_long(count.items[1], &progress.done) &&
        str_to_long(count.items[2], &progress.total))
        journal_emit(journal, &progress);
}

static void on_wait(void *context)
{
    journal_emit(context, &(struct event){.kind = EVENT_TICK, .text = ""});
}

void journal_run_all(const struct journal *journal, struct proc *procs, struct proc_result *results,
                     size_t count)
{
    struct journal *copy = NEW(struct journal);
    *copy = *journal;
    for (struct proc *proc = procs; proc != procs + count; proc++) {
        journal_say(journal, EVENT_OUTPUT, "$ %s", strv_command(proc->argv));
        proc->guarded = !proc->must_finish;
        proc->on_line = on_line;
        proc->on_wait = on_wait;
        proc->context = copy;
    }
    proc_run_all(procs, results, count);
}

struct proc_result journal_run(const struct journal *journal, struct proc proc)
{
    struct proc_result result;
    journal_run_all(journal, &proc, &result, 1);
    return result;
}

strv lines_that_matter(strv lines)
{
    const strv signs = STRV("*error:*", "*Error:*", "CMake Error*", "E: *", "*undefined reference*",
                            "*cannot find -l*", "*Hunk *FAILED*", "*ERROR*");
    size_t first = 0;
    while (first < lines.count && !strv_glob(signs, lines.items[first]))
        first++;
    if (first == lines.count)
        first = lines.count > SHOWN_LINES ? lines.count - SHOWN_LINES : 0;
    strv shown = {0};
    for (size_t i = first; i < lines.count && shown.count < SHOWN_LINES; i++) {
        /* Cut short, a login would no longer be known for one. */
        const char *line = secret_hide(lines.items[i]);
        PUSH(shown, str_fmt("%.*s%s", SHOWN_WIDTH, line, strlen(line) > SHOWN_WIDTH ? "..." : ""));
    }
    return shown;
}

bool journal_judge(const struct proc_result *result, const char *what, const char *hint,
                   struct error *err)
{
    if (result->ok)
        return true;
    if (!interrupt_check(err))
        return false;
    err->details = lines_that_matter(result->lines);
    err->output = result->lines;
    FOR_EACH (line, result->lines)
        if (str_has(*line, strerror(ENOSPC)))
            return FAIL(err, ERROR_FAILED, "Free some disk space, then run the command again.",
                        "%s %s: %s", what, result->outcome, strerror(ENOSPC));
    return FAIL(err, ERROR_FAILED, hint, "%s %s", what, result->outcome);
}
