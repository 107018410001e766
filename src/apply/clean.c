/* The steps that remove generations' work folders, and the rest of a user's own files. */
#include "apply/steps.h"
#include "base/fs.h"
#include "store/proof.h"

bool step_prune(struct run *run, const struct step *step, struct error *err)
{
    const struct places *places = &run->request->places;
    struct store store;
    if (!store_read(places->prefix, &store, err))
        return false;
    const generation_list surplus = store_surplus(&store);
    const strv others = stores_besides(places);
    FOR_EACH (old, surplus) {
        const char *key = old->receipt.build.key;
        size_t users = 0;
        FOR_EACH (generation, store.generations)
            users += str_eq(generation->receipt.build.key, key);
        FOR_EACH (generation, surplus)
            users -= str_eq(generation->receipt.build.key, key);
        if (key && !users && !work_release(places->works, key, others, err))
            return false;
    }
    return step_in_store(run, step, err);
}

bool step_clean(struct run *run, const struct step *step, struct error *err)
{
    const struct places *places = &run->request->places;
    if (!proof_save(places->proofs, places->prefix, NULL, err))
        return false;
    const strv others = stores_besides(places);
    /* With this user's last install go the builds of stores that were deleted by hand, too. */
    const bool last = !others.count;
    strv keys = {0};
    const strv names = fs_list(places->works, "*");
    FOR_EACH (name, names) {
        const strv users = work_users(path_join(places->works, *name));
        if (strv_has(users, places->prefix) ||
            (last && (users.count || str_starts(*name, "check-"))))
            strv_add_new(&keys, *name);
    }
    FOR_EACH (generation, run->request->store.generations)
        if (generation->receipt.build.key)
            strv_add_new(&keys, generation->receipt.build.key);
    FOR_EACH (key, keys)
        if (!work_release(places->works, *key, others, err))
            return false;
    return !last || (fs_remove(places->logs, err) && fs_remove_if_empty(places->works, err) &&
                     fs_remove_if_empty(path_dir(places->works), err) &&
                     fs_remove_if_empty(path_dir(places->logs), err));
}
