/* The one process that changes the system: clsetup itself, as root. */
#pragma once

#include "base/journal.h"
#include "base/record.h"

#define HELPER_COMMAND "__helper"

/* A zeroed helper does the work in this process. */
struct helper {
    FILE *replies;
    int socket;
    pid_t pid; /* of sudo, for as long as that runs */
};

/* Through sudo unless this process is root, so this is where a password is asked for. */
bool helper_start(struct helper *helper, struct error *err);
/* `request` has an "op" that operation_run() knows. */
bool helper_call(const struct helper *helper, const json_t *request, const struct journal *journal,
                 json_t **reply, struct error *err);
void helper_stop(struct helper *helper);

/* The helper's side: one JSON object a line each way, until its input ends. An empty line is
 * Ctrl-C. */
int helper_serve(void);
