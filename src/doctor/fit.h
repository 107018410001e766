/* Whether an application can use a machine's devices. docs/knowledge.md describes each key. */
#pragma once

#include "doctor/doctor.h"

struct selection {
    struct rule rule;
    const char *command;
    strv hints;
};

struct setting_rule {
    struct rule rule;
    strv variables, arguments, message;
};

struct application {
    const char *name, *title;
    strv aliases, sources, instead;
    notice_list refusals, warnings, trials;
    VEC(struct setting_rule) settings;
    VEC(struct selection) selections;
    strv remarks;
    error_list skipped; /* the other files that were refused on the way to it */
};

/* By its name or an alias, in any case. The user's own, under `config`, come first. */
bool application_find(const char *config, const char *name, struct application *application,
                      struct error *err);

/* A verdict for each device that works, and an error if none of them will do. */
finding_list application_fit(const struct application *application, const struct facts *facts,
                             platform_list platforms);
