/* What happens during a run: all of it goes to a log, and an observer may show it. */
#pragma once

#include "base/proc.h"

#include <stdio.h>

enum event_kind {
    EVENT_BEGIN,    /* a step starts */
    EVENT_END,      /* it has ended well */
    EVENT_FAILED,   /* it has not */
    EVENT_TICK,     /* it is still waiting; no log has this or the next */
    EVENT_PROGRESS, /* `done` of `total`, which may be 0, in the unit that `text` names */
    EVENT_OUTPUT,   /* a line from a child */
    EVENT_NOTE,
    EVENT_WARNING,
};

struct event {
    enum event_kind kind;
    const char *text;
    long done, total;
};

struct journal {
    FILE *log;
    const char *log_path;
    void (*observe)(void *context, const struct event *event);
    void *context;
};

/* Starts a log in `dir`, named by the command and the time. */
bool journal_open(struct journal *journal, const char *dir, const char *command, struct error *err);
void journal_emit(const struct journal *journal, const struct event *event);
void journal_say(const struct journal *journal, enum event_kind kind, const char *format, ...)
    PRINTF(3, 4);

/* Runs a child with its command and output logged. Ninja's and CTest's counts become progress. */
struct proc_result journal_run(const struct journal *journal, struct proc proc);
void journal_run_all(const struct journal *journal, struct proc *procs, struct proc_result *results,
                     size_t count);
/* Fails unless the child did well, with the lines of its output that matter. */
bool journal_judge(const struct proc_result *result, const char *what, const char *hint,
                   struct error *err);
/* A few lines from the first error on, or else the last few. */
strv lines_that_matter(strv lines);
