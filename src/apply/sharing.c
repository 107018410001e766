/* Which stores a work folder serves. One build may be in several. */
#include "apply/steps.h"
#include "base/fs.h"
#include "base/lock.h"
#include "store/proof.h"

#define USERS_NAME "stores"

strv work_users(const char *work)
{
    return str_split(fs_text(path_join(work, USERS_NAME)), "\n");
}

static bool save_users(const char *work, strv users, struct error *err)
{
    return fs_write(path_join(work, USERS_NAME), strv_join(users, "\n"), err);
}

bool work_claim(const char *work, const char *prefix, struct error *err)
{
    if (!lock_take(work, err))
        return false;
    const strv users = work_users(work);
    return strv_has(users, prefix) || save_users(work, strv_concat(users, STRV(prefix)), err);
}

strv stores_besides(const struct places *places)
{
    strv named = {0};
    const strv works = fs_list(places->works, "*");
    FOR_EACH (name, works)
        named = strv_union(named, work_users(path_join(places->works, *name)));
    const proof_list proofs = proofs_load(places->proofs);
    FOR_EACH (proof, proofs)
        if (proof->prefix)
            PUSH(named, proof->prefix);
    strv others = {0};
    FOR_EACH (prefix, named)
        if (store_standing(*prefix) && !str_eq(path_real(*prefix), places->prefix))
            strv_add_new(&others, path_real(*prefix));
    return others;
}

static bool has_build(const char *prefix, const char *key)
{
    struct store store;
    if (!store_read(prefix, &store, &(struct error){0}))
        return false;
    FOR_EACH (generation, store.generations)
        if (str_eq(generation->receipt.build.key, key))
            return true;
    return false;
}

bool work_release(const char *works, const char *key, strv others, struct error *err)
{
    const char *work = path_join(works, key);
    const strv listed = work_users(work);
    strv users = {0};
    FOR_EACH (other, others)
        if (strv_has(listed, *other) || has_build(*other, key))
            PUSH(users, *other);
    if (!users.count)
        return work_remove(works, key, err);
    return !fs_is_dir(work) || save_users(work, users, err);
}
