/* Finding the store that a command means, and the entries that lead to it. */
#include "apply/apply.h"
#include "base/fs.h"
#include "context/context.h"
#include "detect/detect.h"
#include "store/proof.h"

static void follow_entry(struct context *context, const char *prefix)
{
    context->options.prefix = prefix;
    places_place_store(context);
}

static bool names_store(const struct options *options)
{
    return options->prefix || options->user;
}

void places_find_store(struct context *context)
{
    struct options *options = &context->options;
    if (names_store(options))
        return;
    if (store_standing(places_user_prefix()) > store_standing(SYSTEM_PREFIX)) {
        options->user = true;
        places_place_store(context);
    }
    if (store_standing(context->places.prefix) == STANDING_ACTIVE)
        return;
    /* A --prefix is soon forgotten, and the registered entry knows it. */
    const char *registered = entry_store(options->vendors ?: SYSTEM_VENDORS);
    if (registered && fs_exists(entry_target(registered))) {
        options->user = false;
        follow_entry(context, registered);
    }
}

void places_find_remains(struct context *context)
{
    places_find_store(context);
    const char *registered = entry_store(context->places.vendors);
    if (!names_store(&context->options) && !store_standing(context->places.prefix) && registered &&
        !store_standing(registered) && !str_eq(registered, context->places.prefix))
        follow_entry(context, registered);
}

strv places_entries(const struct context *context)
{
    const struct places *places = &context->places;
    strv folders = STRV(places->vendors, SYSTEM_VENDORS, path_join(places->prefix, "vendors"));
    const proof_list proofs = proofs_load(places->proofs);
    FOR_EACH (proof, proofs)
        if (proof->vendors)
            PUSH(folders, proof->vendors);
    strv leading = {0};
    FOR_EACH (folder, folders)
        if (store_is_registered(places->prefix, *folder))
            strv_add_new(&leading, *folder);
    return leading;
}

bool places_read_store(struct context *context, struct store *store, struct error *err)
{
    struct places *places = &context->places;
    places_find_store(context);
    if (!store_read(places->prefix, store, err))
        return false;
    if (context->options.vendors)
        return true;
    /* The newest that is registered still, or else the newest that could be. */
    bool found = false;
    FOR_EACH (entry, store->changes.entries) {
        const char *dir = path_dir(entry->path);
        const bool registered = store_is_registered(places->prefix, dir);
        if (registered || (!found && !fs_in_the_way(dir)))
            places->vendors = dir;
        found = found || registered;
    }
    const strv unrecorded = found ? (strv){0} : places_entries(context);
    if (unrecorded.count)
        places->vendors = unrecorded.items[0];
    return true;
}

strv places_elsewhere(const struct context *context, const char *command)
{
    const struct places *places = &context->places;
    strv stores = stores_besides(places);
    const char *registered = entry_store(context->options.vendors ?: SYSTEM_VENDORS);
    if (registered && !str_eq(registered, places->prefix))
        strv_add_new(&stores, registered);
    strv lines = {0};
    FOR_EACH (prefix, stores)
        PUSH(lines, str_fmt("  %s", strv_command(STRV("clsetup", command, "--prefix", *prefix))));
    return lines.count ? strv_concat(STRV("clsetup has installed elsewhere. For that:"), lines)
                       : lines;
}

bool places_expect_install(const struct context *context, struct error *err)
{
    const char *prefix = context->places.prefix;
    if (store_standing(prefix) == STANDING_ACTIVE)
        return true;
    const strv entries = places_entries(context);
    if (entries.count)
        return FAIL(err, ERROR_FAILED,
                    str_fmt("'clsetup install' makes it again. This removes what is left:\n  %s",
                            places_command(context, "uninstall")),
                    "nothing is installed in %s, but %s still leads there", prefix,
                    path_join(entries.items[0], ICD_NAME));
    const strv hints = STRV("Run 'clsetup install', or give the --prefix that you installed to.");
    return FAIL(err, ERROR_FAILED,
                strv_join(strv_concat(hints, places_elsewhere(context, "status")), "\n"),
                "nothing is installed in %s", prefix);
}
