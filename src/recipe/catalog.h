/* All the recipes and profiles of one run: the user's own, then those built in. */
#pragma once

#include "detect/facts.h"
#include "recipe/profile.h"

struct catalog {
    struct recipes recipes;
    VEC(struct profile) profiles;
};

/* `config` may hold recipes/ and profiles/; each of `recipe_dirs` must exist. A bad file in
 * `config` is left out, and listed in the recipes' `skipped`. */
bool catalog_load(const char *config, strv recipe_dirs, struct catalog *catalog, struct error *err);
/* Only the recipes. With no `config` and no `recipe_dirs`, those that are built in. */
bool recipes_load(const char *config, strv recipe_dirs, struct recipes *recipes, struct error *err);

/* What its files say that cannot be meant. */
strv catalog_remarks(const struct catalog *catalog);

/* Finds a profile by its name, or reads it from a file and adds it. */
bool catalog_profile(struct catalog *catalog, const char *name_or_file, struct profile *profile,
                     struct error *err);

/* What detect must look for, for any plan. */
tool_list catalog_tools(const struct catalog *catalog);
