#include "base/env.h"
#include "base/fs.h"
#include "base/lock.h"
#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/execute.h"

#include <fcntl.h>

static bool is_removable(const char *prefix)
{
    return fs_can_write(path_dir(prefix)) || !fs_can_write(prefix);
}

/* A run that was cut off at its very start or end leaves a folder without a record in it. */
static bool is_left_over(const char *prefix)
{
    const strv own = STRV(LOCK_NAME, path_base(path_draft(CHANGES_NAME)));
    strv names = {0};
    return fs_is_dir(prefix) && fs_names(AT_FDCWD, prefix, &names, &(struct error){0}) &&
           strv_has_all(own, names) && lock_is_own(prefix) &&
           (names.count || (str_eq(path_base(prefix), "clsetup") && is_removable(prefix)));
}

/* Before the steps, because they remove the only record of it. */
static void list_packages(const struct context *context, const struct changes *changes)
{
    json_object_set_new(context->json, "packages", json_of_texts(changes->packages));
    if (changes->packages.count)
        screen_tell(&context->options,
                    STRV("clsetup added these packages. They stay, as other programs may use them:",
                         strv_join(changes->packages, " ")));
    else if (changes->requested.count)
        screen_tell(&context->options,
                    STRV("clsetup asked for these packages, and has no record that they came:",
                         strv_join(changes->requested, " ")));
}

/* A folder that --cache names may hold anything else. */
static strv downloads(const struct context *context, const struct store *store)
{
    const char *cache = context->places.cache;
    if (!context->options.cache)
        return fs_is_dir(cache) ? STRV(cache) : (strv){0};
    strv files = {0};
    FOR_EACH (generation, store->generations) {
        const struct build *build = &generation->receipt.build;
        strv names = generation->unreadable ? (strv){0} : STRV(build->source.file);
        FOR_EACH (archive, build->toolkit)
            PUSH(names, archive->file);
        FOR_EACH (name, names)
            if (fs_exists(path_join(cache, *name)))
                strv_add_new(&files, path_join(cache, *name));
    }
    return files;
}

static void tell_rest(const struct context *context, const struct store *store)
{
    const char *what = store->exists ? "clsetup's record in" : "What was left of the install in";
    strv lines = STRV(str_fmt("%s %s is removed. These stay, and are safe to remove:",
                              store->generations.count ? "The install in" : what, store->prefix),
                      str_fmt("  %s (this program)", fs_readlink("/proc/self/exe") ?: "clsetup"));
    const strv files = downloads(context, store);
    FOR_EACH (file, files)
        PUSH(lines, str_fmt("  %s (downloads)", *file));
    const char *profile = env_home() ? path_join(env_home(), ".profile") : NULL;
    if (str_match_line(fs_text(profile), "^[ \t]*clsetup ").count)
        PUSH(lines, str_fmt("If you remove the program, take its line out of %s too.", profile));
    screen_tell(&context->options, lines);
}

bool command_uninstall(struct context *context, struct error *err)
{
    const struct places *places = &context->places;
    struct planning planning = {0};
    struct plan_request *request = &planning.request;
    places_find_remains(context);
    if (!places_read_store(context, &request->store, err))
        return false;
    const struct changes *changes = &request->store.changes;
    const strv entries = places_entries(context);
    FOR_EACH (dir, entries)
        if (!changes_list(changes, *dir))
            PUSH(request->loose_entries, *dir);
    const bool has_folder = request->store.exists || is_left_over(places->prefix);
    if (!has_folder && !entries.count) {
        context->json = json_pack("{s:b, s:[], s:[]}", "ok", true, "steps", "packages");
        screen_tell(&context->options,
                    strv_concat(STRV(str_fmt("Nothing is installed in %s.", places->prefix)),
                                places_elsewhere(context, "uninstall")));
        return true;
    }
    if (changes->damage)
        print_paragraph(stderr, "warning: ", changes->damage);
    list_packages(context, changes);
    strv vendors = {0};
    FOR_EACH (entry, changes->entries)
        if (!fs_in_the_way(path_dir(entry->path)))
            PUSH(vendors, path_dir(entry->path));
    request->places = *places;
    request->closed_folders = places_closed(changes->repairs, request->loose_entries);
    request->store_needs_root = places_need_root(context, vendors);
    planning.plan = plan_uninstall(
        request, manager_find(changes->manager) ?: packages_manager_here(), has_folder);
    if (!execute_plain(context, &planning, true, err))
        return false;
    if (!context->options.dry_run)
        tell_rest(context, &request->store);
    return true;
}
