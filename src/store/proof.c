#include "store/proof.h"

#include "base/fs.h"

enum {
    PROOFS_FORMAT = 1,
};

struct proofs {
    long format;
    proof_list stores;
};

#define TYPE struct proof
#define F(member) FIELD(TYPE, member)
static const struct record proof_record =
    RECORD(TYPE, F(prefix), F(vendors), F(generation), F(created), F(time),
           OBJECT(TYPE, platform, platform_record), OBJECTS(TYPE, checks, check_record),
           OBJECTS(TYPE, rates, check_record), OBJECTS(TYPE, depends_on, dependency_record),
           F(broken), F(watched), F(stamp), F(lasting_stamp));
#undef TYPE

#define TYPE struct proofs
static const struct record proofs_record =
    RECORD(TYPE, F(format), OBJECTS(TYPE, stores, proof_record));

proof_list proofs_load(const char *file)
{
    struct proofs proofs = {0};
    struct error ignored = {0};
    json_t *json = NULL;
    bool whole = record_load(file, &json, &ignored) &&
                 record_decode(&proofs_record, json, &proofs, &ignored) &&
                 proofs.format == PROOFS_FORMAT;
    FOR_EACH (proof, proofs.stores)
        whole = whole && dependencies_complete(proof->depends_on);
    return whole ? proofs.stores : (proof_list){0};
}

const struct proof *proof_find(proof_list proofs, const char *prefix)
{
    FOR_EACH (proof, proofs)
        if (str_eq(proof->prefix, prefix))
            return proof;
    return NULL;
}

struct proof proof_of(const char *file, const char *prefix, const struct generation *generation)
{
    const struct receipt *receipt = &generation->receipt;
    const struct proof *saved = proof_find(proofs_load(file), prefix);
    if (saved && saved->generation == generation->number &&
        str_eq(saved->created, receipt->created))
        return *saved;
    return (struct proof){
        .prefix = prefix,
        .generation = generation->number,
        .created = receipt->created,
        .time = receipt->verified ? receipt->created : NULL,
        .platform = receipt->platform,
        .checks = receipt->checks,
        .rates = receipt->checks,
        .depends_on = receipt->depends_on,
    };
}

bool proof_save(const char *file, const char *prefix, const struct proof *proof, struct error *err)
{
    const proof_list before = proofs_load(file);
    struct proofs proofs = {.format = PROOFS_FORMAT};
    FOR_EACH (other, before)
        if (!str_eq(other->prefix, prefix))
            PUSH(proofs.stores, *other);
    if (proof)
        PUSH(proofs.stores, *proof);
    if (!proofs.stores.count)
        return fs_remove(path_draft(file), err) && fs_remove(file, err);
    return fs_mkdirs(path_dir(file), err) &&
           record_save(file, record_encode(&proofs_record, &proofs), err);
}
