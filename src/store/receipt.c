#include "store/receipt.h"

#include "base/fs.h"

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

#define TYPE struct receipt
const struct record receipt_record =
    RECORD(TYPE, F(format), F(generation), F(clsetup), F(created), F(profile),
           OBJECT(TYPE, choices, choices_record), F(verified), OBJECTS(TYPE, checks, check_record),
           F(accepted_failures), F(libraries), OBJECT(TYPE, facts, facts_record),
           OBJECT(TYPE, build, build_record), OBJECTS(TYPE, files, file_record));

bool receipt_load(const char *generation_dir, struct receipt *receipt, struct error *err)
{
    const char *path = path_join(generation_dir, "receipt.json");
    const char *hint = "Run 'clsetup install' to make a new generation.";
    json_t *json = NULL;
    if (!record_load(path, &json, err))
        return FAIL(err, ERROR_FAILED, hint, "%s", err->message);
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format > RECEIPT_FORMAT)
        return FAIL(err, ERROR_INPUT, "Use the newer clsetup that wrote it.",
                    "%s has format %lld, and this clsetup reads %d", path, format, RECEIPT_FORMAT);
    if (!record_decode(&receipt_record, json, receipt, err))
        return FAIL(err, ERROR_FAILED, hint, "%s is damaged: %s", path, err->message);
    const struct build *build = &receipt->build;
    return (format > 0 && build->key && build->library && build->source.file &&
            build->devices.count) ||
           FAIL(err, ERROR_FAILED, hint, "%s is damaged: it does not describe a build", path);
}
