/* Whether ICDs that each work alone also work in one process. */
#pragma once

#include "probe/trial.h"

/* One ICD, and what it gives in a process of its own. */
struct member {
    const char *library;
    const struct trial *alone;
};
typedef VEC(struct member) member_list;

struct group {
    member_list members;

    /* What came of it. */
    const char *lack; /* what goes wrong when they are loaded together, or NULL */
    strv output;      /* of the trial that showed it */
};
typedef VEC(struct group) group_list;

/* What `together` lacks of that which the members give alone, or NULL. */
const char *clash_lack(const struct trial *together, member_list members);

/* Tries each group in two opposite orders, each a copy of `model` with caches of its own in
 * `scratch`. All run side by side, and with them `unrun`: members' own trials that are still due.
 * Fails only where `scratch` cannot be written.
 */
bool clash_find(group_list groups, const struct trial *model, const char *scratch, trial_list unrun,
                const struct journal *journal, struct error *err);
