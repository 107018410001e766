#include "recipe/catalog.h"

#include "base/fs.h"
#include "base/typed.h"

static const struct profile *find_profile(const struct catalog *catalog, const char *name)
{
    FOR_EACH (profile, catalog->profiles)
        if (str_eq(profile->name, name))
            return profile;
    return NULL;
}

static bool load_profile(const char *path, claim_list *claims, struct profile *profile,
                         struct error *err)
{
    struct document document;
    return document_load(path, &document, err) && profile_read(&document, profile, err) &&
           document_claim(&document, str_fmt("the profile %s", profile->name), claims, err);
}

static bool load_recipe(const char *path, struct recipes *recipes, struct error *err)
{
    struct document document;
    return document_load(path, &document, err) && recipes_add(recipes, &document, err);
}

bool recipes_load(const char *config, strv recipe_dirs, struct recipes *recipes, struct error *err)
{
    FOR_EACH (dir, recipe_dirs) {
        const strv files = documents_in(path_absolute(*dir));
        if (!files.count)
            return FAIL(err, ERROR_INPUT, "--recipes takes a folder of .ini files.",
                        "there is no recipe in %s", *dir);
        FOR_EACH (path, files)
            if (!load_recipe(*path, recipes, err))
                return false;
    }
    const strv paths = documents_of(config, "recipes");
    FOR_EACH (path, paths) {
        struct error problem = {0};
        if (!load_recipe(*path, recipes, &problem))
            PUSH(recipes->skipped, problem);
    }
    return true;
}

bool catalog_load(const char *config, strv recipe_dirs, struct catalog *catalog, struct error *err)
{
    if (!recipes_load(config, recipe_dirs, &catalog->recipes, err))
        return false;
    const strv paths = documents_of(config, "profiles");
    FOR_EACH (path, paths) {
        struct profile profile;
        struct error problem = {0};
        if (!load_profile(*path, &catalog->recipes.claims, &profile, &problem))
            PUSH(catalog->recipes.skipped, problem);
        else if (!find_profile(catalog, profile.name))
            PUSH(catalog->profiles, profile);
    }
    return true;
}

strv catalog_remarks(const struct catalog *catalog)
{
    strv remarks = catalog->recipes.remarks;
    FOR_EACH (profile, catalog->profiles)
        remarks = strv_union(remarks, profile->remarks);
    return remarks;
}

bool catalog_profile(struct catalog *catalog, const char *name_or_file, struct profile *profile,
                     struct error *err)
{
    const struct profile *named = find_profile(catalog, name_or_file);
    if (named) {
        *profile = *named;
        return true;
    }
    if (str_has(name_or_file, "/") || str_ends(name_or_file, ".ini") || fs_exists(name_or_file)) {
        const char *path = NULL;
        if (!typed_path(name_or_file, &path, err) ||
            !load_profile(path, NEW(claim_list), profile, err))
            return false;
        PUSH(catalog->profiles, *profile);
        return true;
    }
    strv names = {0};
    FOR_EACH (known, catalog->profiles)
        PUSH(names, known->name);
    return FAIL(err, ERROR_INPUT, str_suggest(name_or_file, names), "there is no profile '%s'",
                name_or_file);
}

static void add_tools(tool_list *tools, const char *kind, strv names, bool ask_version)
{
    FOR_EACH (name, names) {
        bool listed = false;
        FOR_EACH (tool, *tools) {
            if (str_eq(tool->kind, kind) && str_eq(tool->name, *name)) {
                tool->ask_version |= ask_version;
                listed = true;
            }
        }
        if (!listed)
            PUSH(*tools, {.kind = kind, .name = *name, .ask_version = ask_version});
    }
}

static void add_needs(tool_list *tools, need_list needs)
{
    FOR_EACH (need, needs) {
        add_tools(tools, "program", need->programs, need->version);
        add_tools(tools, "header", need->headers, false);
        add_tools(tools, "library", need->libraries, false);
    }
}

tool_list catalog_tools(const struct catalog *catalog)
{
    tool_list tools = {0};
    FOR_EACH (recipe, catalog->recipes.pocl) {
        add_needs(&tools, recipe->needs);
        add_needs(&tools, recipe->run_needs);
    }
    FOR_EACH (profile, catalog->profiles)
        add_needs(&tools, profile->needs);
    return tools;
}
