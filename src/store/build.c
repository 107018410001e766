#include "store/build.h"

#include "base/fs.h"

#define F(member) FIELD(TYPE, member)

static const struct record file_record = RECORD(struct build_file, FIELD(struct build_file, name));

#define TYPE struct build_copy
static const struct record copy_record = RECORD(TYPE, F(from), F(to));
#undef TYPE

#define TYPE struct suite
static const struct record suite_record = RECORD(TYPE, F(device), F(full), F(label), F(include),
                                                 F(exclude), F(env), F(targets), F(timeout_s));
#undef TYPE

#define TYPE struct known_failure
static const struct record known_failure_record = RECORD(TYPE, F(when), F(tests));
#undef TYPE

#define TYPE struct build
const struct record build_record =
    RECORD(TYPE, F(key), F(devices), OBJECT(TYPE, source, source_record),
           OBJECTS(TYPE, toolkit, source_record), OBJECTS(TYPE, series, file_record),
           OBJECTS(TYPE, patches, file_record), OBJECTS(TYPE, files, file_record), F(generator),
           F(defines), F(targets), F(components), F(prefix), F(library),
           OBJECTS(TYPE, copies, copy_record), F(keep), OBJECTS(TYPE, suites, suite_record),
           OBJECTS(TYPE, known_failures, known_failure_record), F(job_memory_mb));

suite_list build_suites(const struct build *build, bool full)
{
    suite_list chosen = {0};
    FOR_EACH (device, build->devices) {
        const struct suite *best = NULL;
        FOR_EACH (suite, build->suites)
            if (str_eq(suite->device, *device) && (!best || suite->full == full))
                best = suite;
        if (best)
            PUSH(chosen, *best);
    }
    return chosen;
}

strv suite_targets(suite_list suites)
{
    strv targets = {0};
    FOR_EACH (suite, suites)
        targets = strv_union(targets, suite->targets);
    return targets;
}

static bool write_all(build_files files, const char *dir, struct error *err)
{
    FOR_EACH (file, files) {
        const char *path = path_join(dir, file->name);
        if (!fs_mkdirs(path_dir(path), err) || !fs_write(path, file->text, err))
            return false;
    }
    return true;
}

bool build_write_files(const struct build *build, const char *dir, struct error *err)
{
    return write_all(build->series, path_join(dir, "series"), err) &&
           write_all(build->patches, path_join(dir, "patches"), err) &&
           write_all(build->files, path_join(dir, "files"), err);
}

static bool read_all(build_files files, const char *dir, struct error *err)
{
    FOR_EACH (file, files) {
        struct text text;
        if (!fs_read(path_join(dir, file->name ?: ""), &text, err))
            return false;
        file->text = text.bytes;
    }
    return true;
}

bool build_read_files(struct build *build, const char *dir, struct error *err)
{
    return read_all(build->series, path_join(dir, "series"), err) &&
           read_all(build->patches, path_join(dir, "patches"), err) &&
           read_all(build->files, path_join(dir, "files"), err);
}
