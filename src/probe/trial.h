/* Trying some ICDs in a child: what they list, and whether each device runs a kernel. */
#pragma once

#include "probe/opencl.h"
#include "probe/probe.h"

struct trial {
    const char *loader; /* NULL: the libraries are loaded without one, in their order */
    strv libraries;
    strv env;
    bool list_only;
    int timeout_s; /* 0: the usual */

    /* What came of it. */
    const char *refusal; /* why the loader or a library did not load */
    const char *death;   /* how the child ended, if not by itself: "it crashed (Aborted)" */
    bool listed;         /* it lived until the platforms were known */
    platform_list platforms;
    strv output;
};
typedef VEC(struct trial *) trial_list;

/* Side by side. The device that a child died on has that death as its problem. `journal` may be
 * NULL. */
void trials_run(trial_list trials, const struct journal *journal);
/* A copy of `model`, yet to be run, whose loader reads only these libraries, in their order. Its
 * .icd files and its caches are in new folders in `scratch`. NULL if those cannot be written. */
struct trial *trial_of_libraries(const struct trial *model, const char *scratch, strv libraries,
                                 struct error *err);
/* The platform of `trial` that is this one of another trial, or NULL. */
const struct platform *trial_platform(const struct trial *trial, const struct platform *other);
/* What the system's loader lists for a program with that environment. */
struct trial trial_listing(strv env);

/* The child's side. Arguments: "list" or "try", the loader or "", and the libraries. */
probe_fn trial_probe;
