#include "store/proof.h"

#include "base/fs.h"
#include "base/lock.h"

enum {
    PROOFS_FORMAT = 1,
    SAVE_WAIT_S = 10,
};

struct proofs {
    long format;
    proof_list stores;
};

#define F(member) FIELD(TYPE, member)

#define TYPE struct fix
const struct record fix_record = RECORD(TYPE, F(name), F(wrong));
#undef TYPE

/* "broken" is the name that the first files gave that text. */
#define TYPE struct proof
static const struct record proof_record =
    RECORD(TYPE, F(prefix), F(vendors), F(generation), F(created), F(time), F(suite_passed),
           OBJECT(TYPE, platform, platform_record), OBJECTS(TYPE, checks, check_record),
           OBJECTS(TYPE, rates, check_record), OBJECTS(TYPE, depends_on, dependency_record),
           {"broken", FIELD_TEXT, offsetof(TYPE, broken.why), NULL}, F(broken.weight), F(flaw.why),
           F(flaw.weight), OBJECTS(TYPE, told, fix_record), F(watched), F(stamp), F(lasting_stamp),
           F(recipes_stamp));
#undef TYPE

#define TYPE struct proofs
static const struct record proofs_record =
    RECORD(TYPE, F(format), OBJECTS(TYPE, stores, proof_record));

struct failure failure_after(struct failure standing, enum weight passed, struct failure found)
{
    return !standing.why || passed >= standing.weight || found.weight >= standing.weight ? found
                                                                                         : standing;
}

bool fixes_have(fix_list fixes, const char *name)
{
    FOR_EACH (fix, fixes)
        if (str_eq(fix->name, name))
            return true;
    return false;
}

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

static bool is_of(const struct proof *proof, const char *prefix)
{
    return proof->prefix && str_eq(path_real(proof->prefix), path_real(prefix));
}

/* The first files have no weights. A failure there may have been the suite's. */
static struct proof completed(struct proof proof, const char *prefix, const struct receipt *receipt)
{
    proof.prefix = prefix;
    if (proof.broken.why && !proof.broken.weight)
        proof.broken.weight = WEIGHT_SUITE;
    proof.suite_passed |= receipt->verified;
    FOR_EACH (check, proof.checks)
        proof.suite_passed |= str_eq(check->name, "suite") && !str_eq(check->status, "skip");
    return proof;
}

struct proof proof_of(const char *file, const char *prefix, const struct generation *generation)
{
    const struct receipt *receipt = &generation->receipt;
    const proof_list proofs = proofs_load(file);
    FOR_EACH (saved, proofs)
        if (is_of(saved, prefix) && saved->generation == generation->number &&
            str_eq(saved->created, receipt->created))
            return completed(*saved, prefix, receipt);
    return (struct proof){
        .prefix = prefix,
        .generation = generation->number,
        .created = receipt->created,
        .time = receipt->verified ? receipt->created : NULL,
        .suite_passed = receipt->verified,
        .platform = receipt->platform,
        .checks = receipt->checks,
        .rates = receipt->checks,
        .depends_on = receipt->depends_on,
    };
}

bool proof_save(const char *file, const char *prefix, const struct proof *proof, struct error *err)
{
    if (proof && !fs_mkdirs(path_dir(file), err))
        return false;
    AUTO_CLOSE const int turn = lock_turn(path_dir(file), SAVE_WAIT_S);
    const proof_list before = proofs_load(file);
    struct proofs proofs = {.format = PROOFS_FORMAT};
    if (proof)
        PUSH(proofs.stores, *proof);
    FOR_EACH (other, before)
        if (!is_of(other, prefix) || (proof && other->generation != proof->generation &&
                                      !fs_missing(store_generation_dir(prefix, other->generation))))
            PUSH(proofs.stores, *other);
    if (!proofs.stores.count)
        return fs_remove(path_draft(file), err) && fs_remove(file, err);
    return record_save(file, record_encode(&proofs_record, &proofs), err);
}
