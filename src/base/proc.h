/* Child processes: an argv, never a shell. */
#pragma once

#include "base/interrupt.h"

#include <sys/types.h>

typedef void line_fn(void *context, const char *line);

struct proc {
    strv argv;
    strv env; /* empty: env_clean() */
    const char *dir;
    int timeout_s;                  /* 0: no limit */
    bool must_finish;               /* an interrupt does not stop it */
    bool guarded;                   /* it is stopped even if this process is killed */
    line_fn *on_line;               /* gets each line of both streams as it comes */
    void (*on_wait)(void *context); /* called some times a second while it is silent */
    void *context;
};

struct proc_result {
    bool ok;             /* it ran, and exited with 0 */
    int status;          /* -1 unless it exited */
    const char *outcome; /* "exited with status 2", "crashed (Segmentation fault)", ... */
    strv out, errors;    /* the lines of each stream */
    strv lines;          /* those of both, as they came */
};

/* Runs the child in a process group of its own, with no input, and waits for it. */
struct proc_result proc_run(const struct proc *proc);
/* The same for several, side by side. */
void proc_run_all(const struct proc *procs, struct proc_result *results, size_t count);
/* The trimmed standard output of a quick command, or NULL if it fails. */
const char *proc_output(strv argv);

/* Starts a child that shares our terminal, with `socket` as its input and output. */
bool proc_start(strv argv, int socket, pid_t *pid, struct error *err);
/* Replaces this process; returns only on failure, with errno set. */
void proc_exec(strv argv, strv env);
