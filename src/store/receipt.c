#include "store/receipt.h"

#include "base/fs.h"
#include "base/secret.h"

#define F(member) FIELD(TYPE, member)

#define TYPE struct choice
const struct record choice_record = RECORD(TYPE, F(version), F(path), F(why));
#undef TYPE

#define TYPE struct choices
static const struct record choices_record =
    RECORD(TYPE, OBJECT(TYPE, pocl, choice_record), OBJECT(TYPE, llvm, choice_record),
           OBJECT(TYPE, cuda, choice_record));
#undef TYPE

#define TYPE struct check
const struct record check_record =
    RECORD(TYPE, F(name), F(status), F(detail), F(device), F(gflops));
#undef TYPE

#define TYPE struct stored_file
static const struct record file_record = RECORD(TYPE, F(path), F(sha256), F(link));
#undef TYPE

#define TYPE struct dependency
const struct record dependency_record = RECORD(TYPE, F(fact), F(value));
#undef TYPE

#define TYPE struct origin
const struct record origin_record = RECORD(TYPE, F(from), F(sha256), F(built), F(suite_passed));
#undef TYPE

#define TYPE struct receipt
const struct record receipt_record =
    RECORD(TYPE, F(format), F(generation), F(previous), F(clsetup), F(created), F(profile),
           F(options), OBJECT(TYPE, choices, choices_record), F(verified),
           OBJECT(TYPE, platform, platform_record), OBJECTS(TYPE, checks, check_record),
           F(accepted_failures), F(libraries), OBJECTS(TYPE, depends_on, dependency_record),
           OBJECT(TYPE, facts, facts_record), OBJECT(TYPE, build, build_record),
           OBJECTS(TYPE, files, file_record), OBJECT(TYPE, origin, origin_record));

bool dependencies_complete(dependency_list dependencies)
{
    FOR_EACH (dependency, dependencies)
        if (!dependency->fact || !dependency->value)
            return false;
    return true;
}

/* What its readers take for granted. */
static bool is_complete(const struct receipt *receipt)
{
    const struct build *build = &receipt->build;
    bool complete = build->key && str_match(build->key, "^[0-9a-f]+$").count && build->library &&
                    build->prefix && build->source.file && build->source.sha256 &&
                    build->devices.count && receipt->created && receipt->profile &&
                    receipt->choices.pocl.version && receipt->choices.llvm.version &&
                    !facts_gap(&receipt->facts);
    FOR_EACH (file, receipt->files)
        complete = complete && file->path && (file->sha256 || file->link);
    FOR_EACH (archive, build->toolkit)
        complete = complete && archive->file;
    return complete && dependencies_complete(receipt->depends_on);
}

bool receipt_load(const char *generation_dir, struct receipt *receipt, struct error *err)
{
    const char *path = path_join(generation_dir, RECEIPT_NAME);
    const char *hint = "Run 'clsetup install' to make a new generation.";
    json_t *json = NULL;
    if (!record_load(path, &json, err))
        return FAIL(err, ERROR_FAILED, hint, "%s", err->message);
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (!record_check_format(path, format, RECEIPT_FORMAT, err))
        return false;
    const json_t *clean = secret_hide_json(json);
    receipt->exposes = !json_equal(json, clean);
    if (!record_decode(&receipt_record, clean, receipt, err))
        return FAIL(err, ERROR_FAILED, hint, "%s is damaged: %s", path, err->message);
    return (format > 0 && is_complete(receipt)) ||
           FAIL(err, ERROR_FAILED, hint, "%s is damaged: it does not describe a build", path);
}

bool receipt_save(const char *generation_dir, const struct receipt *receipt, struct error *err)
{
    return record_save(path_join(generation_dir, RECEIPT_NAME),
                       secret_hide_json(record_encode(&receipt_record, receipt)), err);
}

bool receipt_scrub(const char *generation_dir, struct error *err)
{
    const char *path = path_join(generation_dir, RECEIPT_NAME);
    json_t *json = NULL;
    return record_load(path, &json, err) && record_save(path, secret_hide_json(json), err);
}
