/* Leaving nothing of a child behind. Each child leads a session of its own. */
#pragma once

#include <sys/types.h>

enum {
    GRACE_S = 3, /* between SIGTERM and SIGKILL */
};

/* To each of its processes, in whichever group. */
void session_signal(pid_t session, int number);
/* After a SIGTERM: lets the session's first group end until `deadline`, then kills what is left. */
void session_finish(pid_t session, double deadline);

/* A process that stops a session if this one is killed. Till then it holds this one's locks. */
struct guard {
    pid_t pid;
    int socket;
};
struct guard guard_start(void);
void guard_watch(const struct guard *guard, pid_t session);
void guard_dismiss(const struct guard *guard);

/* Starts a process that wakes this one if its terminal closes while it is stopped. A shell does
 * that for its jobs, but sudo only passes the hang-up on, which would leave the locks held for
 * good. */
void waker_start(void);
