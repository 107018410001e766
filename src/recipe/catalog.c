#include "recipe/catalog.h"

#include "base/fs.h"

static const struct profile *find_profile(const struct catalog *catalog, const char *name)
{
    FOR_EACH (profile, catalog->profiles)
        if (str_eq(profile->name, name))
            return profile;
    return NULL;
}

static bool load_profile(const char *path, struct profile *profile, struct error *err)
{
    struct document document;
    return document_load(path, &document, err) && profile_read(&document, profile, err);
}

bool recipes_load(const char *config, strv recipe_dirs, struct recipes *recipes, struct error *err)
{
    strv paths = {0};
    FOR_EACH (dir, recipe_dirs) {
        const strv files = documents_in(path_absolute(*dir));
        if (!files.count)
            return FAIL(err, ERROR_INPUT, "--recipes takes a folder of .ini files.",
                        "there is no recipe in %s", *dir);
        paths = strv_concat(paths, files);
    }
    paths = strv_concat(paths, documents_of(config, "recipes"));
    FOR_EACH (path, paths) {
        struct document document;
        if (!document_load(*path, &document, err) || !recipes_add(recipes, &document, err))
            return false;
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
        if (!load_profile(*path, &profile, err))
            return false;
        if (!find_profile(catalog, profile.name))
            PUSH(catalog->profiles, profile);
    }
    return true;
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
        if (!load_profile(path_absolute(name_or_file), profile, err))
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
    FOR_EACH (recipe, catalog->recipes.pocl)
        add_needs(&tools, recipe->needs);
    FOR_EACH (profile, catalog->profiles)
        add_needs(&tools, profile->needs);
    return tools;
}
