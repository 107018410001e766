/* What a kind of machine wants. clsetup-recipe(5) describes each key. */
#pragma once

#include "recipe/recipe.h"

struct default_rule {
    struct rule rule;
    long priority;
};

/* The keys that --set can change. NULL leaves the choice to the planner. */
struct settings {
    const char *devices; /* "cuda", "cpu" or both */
    const char *pocl;    /* a range, or "none" for a profile that only installs packages */
    const char *llvm;    /* a range, or the path of an llvm-config */
    const char *cuda;    /* a range, or the path of a toolkit */
};

struct profile {
    const char *path;
    const char *name;
    const char *summary;
    struct settings settings;
    VEC(struct default_rule) defaults;
    notice_list refusals, warnings;
    need_list needs;
    strv remarks;
};

bool profile_read(const struct document *document, struct profile *profile, struct error *err);

/* Takes one KEY=VALUE. */
bool settings_assign(struct settings *settings, const char *assignment, struct error *err);
/* `base` with what `changes` sets, and with NULL for "auto". */
struct settings settings_merge(struct settings base, struct settings changes);
strv settings_devices(const struct settings *settings);
bool setting_is_path(const char *value);
