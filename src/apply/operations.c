#include "apply/operations.h"

#include "base/fs.h"
#include "base/lock.h"
#include "pkg/packages.h"
#include "store/store.h"

#include <stdlib.h>

/* The store whose lock this process holds. */
static const char *open_prefix;

static const struct {
    const char *op;
    bool (*run)(const char *prefix, struct error *err);
} plain[] = {
    {"settle", store_settle},
    {"prune", store_prune},
    {"unregister", changes_unregister},
    {"remove", store_remove},
};

static bool malformed(const char *op, struct error *err)
{
    return FAIL(err, ERROR_INPUT, NULL, "the helper cannot do '%s' as it was asked", op ?: "");
}

static bool run_packages(const char *op, const json_t *request, const struct journal *journal,
                         json_t **reply, struct error *err)
{
    const struct package_request packages = {json_text_at(request, "manager"),
                                             json_texts_at(request, "names"),
                                             json_texts_at(request, "forbidden")};
    if (!manager_find(packages.manager))
        return malformed(op, err);
    /* sudo drops these, and behind a proxy nothing downloads without them. */
    const strv proxies = json_texts_at(request, "proxies");
    FOR_EACH (setting, proxies)
        if (str_match(str_lower(*setting), "^[a-z]+_proxy=").count)
            putenv(str_dup(*setting));
    if (!str_eq(op, "packages"))
        return packages_mark(manager_find(packages.manager), packages.names, str_eq(op, "keep"),
                             journal, err);
    strv names = {0};
    const bool ok = packages_install(&packages, journal, &names, err);
    *reply = json_pack("{s:o}", "packages", json_of_texts(names));
    return ok;
}

static bool run_publish(const json_t *request, json_t **reply, struct error *err)
{
    const struct stage stage = {json_text_at(request, "stage"), json_text_at(request, "below")};
    struct receipt receipt = {0};
    if (!record_decode(&receipt_record, json_object_get(request, "receipt"), &receipt, err) ||
        !stage.dir || !stage.below || !path_stays_inside(stage.below) || !receipt.build.library)
        return malformed("publish", err);
    if (!store_publish(open_prefix, stage, &receipt, err))
        return false;
    *reply = json_pack("{s:I}", "generation", (json_int_t)receipt.generation);
    return true;
}

static bool run_repair(const char *op, const json_t *request, struct error *err)
{
    struct repair repair = {0};
    if (!record_decode(&repair_record, json_object_get(request, "repair"), &repair, err) ||
        !repair_valid(&repair))
        return malformed(op, err);
    return (str_eq(op, "undo") ? repair_undo : repair_make)(&repair, err);
}

bool operation_run(const json_t *request, const struct journal *journal, json_t **reply,
                   struct error *err)
{
    const char *op = json_text_at(request, "op");
    const char *prefix = json_text_at(request, "prefix");
    const char *vendors = json_text_at(request, "vendors");
    const long generation = (long)json_integer_value(json_object_get(request, "generation"));
    if (strv_has(STRV("packages", "keep", "release"), op))
        return run_packages(op, request, journal, reply, err);
    if (strv_has(STRV("repair", "undo"), op))
        return run_repair(op, request, err);
    if (str_eq(op, "unlink") && prefix && vendors)
        return entry_remove(prefix, vendors, err);
    if (str_eq(op, "open") && prefix && !open_prefix) {
        lock_on_behalf((long)json_integer_value(json_object_get(request, "process")));
        open_prefix = store_open(prefix, generation, err) ? prefix : NULL;
        return open_prefix;
    }
    if (!open_prefix)
        return malformed(op, err);
    struct changes more = {0};
    if (str_eq(op, "record"))
        return record_decode(&changes_record, json_object_get(request, "changes"), &more, err) &&
               changes_add(open_prefix, &more, err);
    if (str_eq(op, "publish"))
        return run_publish(request, reply, err);
    if (str_eq(op, "register") && vendors && generation > 0)
        return store_activate(open_prefix, vendors, generation, err);
    if (str_eq(op, "rollback") && vendors && generation > 0)
        return store_roll_back(open_prefix, vendors, generation, err);
    for (size_t i = 0; i < COUNT(plain); i++)
        if (str_eq(op, plain[i].op))
            return plain[i].run(open_prefix, err);
    return malformed(op, err);
}
