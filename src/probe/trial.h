/* Trying some ICDs in a child: what they list, and whether each device runs a kernel. */
#pragma once

#include "probe/opencl.h"
#include "probe/probe.h"

struct trial {
    const char *loader; /* NULL: the libraries are loaded without one, in their order */
    strv libraries;
    strv env;
    bool list_only;

    /* What came of it. */
    const char *refusal; /* why the loader or a library did not load */
    const char *death;   /* how the child ended, if not by itself: "it crashed (Aborted)" */
    bool listed;         /* it lived until the platforms were known */
    platform_list platforms;
    strv output;
};
typedef VEC(struct trial *) trial_list;

/* Side by side. The device that a child died on has that death as its problem. */
void trials_run(trial_list trials);
/* What the system's loader lists for a program with that environment. */
struct trial trial_listing(strv env);

/* The child's side. Arguments: "list" or "try", the loader or "", and the libraries. */
probe_fn trial_probe;
