#include "base/fs.h"
#include "base/lock.h"
#include "cli/execute.h"
#include "cli/screen.h"

#include <fcntl.h>

/* A run that was cut off at its very start or end leaves a folder without a record in it. */
static bool is_husk(const char *prefix)
{
    const strv own = STRV(LOCK_NAME, path_base(path_draft(CHANGES_NAME)));
    strv names = {0};
    return fs_is_dir(prefix) && fs_names(AT_FDCWD, prefix, &names, &(struct error){0}) &&
           strv_union(own, names).count == own.count &&
           (names.count || str_eq(path_base(prefix), "clsetup"));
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

bool command_uninstall(struct context *context, struct error *err)
{
    const struct places *places = &context->places;
    struct planning planning = {0};
    struct plan_request *request = &planning.request;
    if (!places_read_store(context, &request->store, err))
        return false;
    const struct changes *changes = &request->store.changes;
    list_packages(context, changes);
    if (!request->store.exists && !is_husk(places->prefix)) {
        context->json = json_pack("{s:b, s:[], s:[]}", "ok", true, "steps", "packages");
        screen_tell(&context->options,
                    STRV(str_fmt("Nothing is installed in %s.", places->prefix)));
        return true;
    }
    strv vendors = {0};
    FOR_EACH (entry, changes->entries)
        PUSH(vendors, path_dir(entry->path));
    request->places = *places;
    request->closed_folders = places_closed(changes->repairs);
    request->store_needs_root = places_need_root(context, vendors);
    planning.plan =
        plan_uninstall(request, manager_find(changes->manager) ?: packages_manager_here());
    if (!execute_plain(context, &planning, true, err))
        return false;
    if (context->options.dry_run)
        return true;
    strv lines = STRV(str_fmt("%s in %s is removed. These stay, and are safe to remove:",
                              request->store.generations.count ? "The install" : "clsetup's record",
                              places->prefix),
                      str_fmt("  %s (this program)", fs_readlink("/proc/self/exe") ?: "clsetup"));
    if (fs_is_dir(places->cache))
        PUSH(lines, str_fmt("  %s (downloads)", places->cache));
    screen_tell(&context->options, lines);
    return true;
}
