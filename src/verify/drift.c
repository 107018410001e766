#include "verify/drift.h"

#include "base/fs.h"
#include "base/sha256.h"
#include "base/text.h"
#include "detect/detect.h"
#include "store/changes.h"
#include "verify/stamp.h"

#include <sys/param.h>
#include <sys/stat.h>

#define TYPE struct drift
const struct record drift_record =
    RECORD(TYPE, FIELD(TYPE, fact), FIELD(TYPE, was), FIELD(TYPE, now));

#define FACT_DRIVER_FILES "driver.files"

/* By size and date, which a copy of an image keeps; hashing LLVM would take too long. */
static const char *describe_files(strv paths)
{
    long bytes = 0;
    time_t newest = 0;
    strv parts = {0};
    FOR_EACH (path, paths) {
        struct stat info;
        if (stat(*path, &info) != 0)
            continue;
        bytes += info.st_size;
        newest = MAX(newest, info.st_mtime);
        PUSH(parts, str_fmt("%s %ld %ld", *path, (long)info.st_size, (long)info.st_mtime));
    }
    return parts.count ? str_fmt("%s of %.10s (%.6s)", str_size(bytes), str_time(newest),
                                 sha256_text(strv_join(parts, "\n")))
                       : "none";
}

static const char *describe_library(const char *path)
{
    const char *real = fs_realpath(path) ?: path;
    return str_fmt("%s, %s", real, describe_files(STRV(real)));
}

dependency_list dependencies_of_facts(const struct facts *facts)
{
    strv gpus = {0};
    FOR_EACH (gpu, facts->gpus)
        PUSH(gpus, gpu->name);
    const struct dependency named[] = {
        {"distro", facts->distro.name},
        {"wsl.kernel", facts->wsl.kernel},
        {"driver.library", facts->driver.library},
        {"driver.cuda_version", facts->driver.cuda_version},
        {"driver.problem", facts->driver.problem},
        {"gpus", gpus.count ? strv_join(gpus, ", ") : NULL},
        {"cpu.model", facts->cpu.model},
        {"loader", facts->loaders.count ? facts->loaders.items[0].path : NULL},
    };
    dependency_list list = {0};
    if (facts->driver.version)
        PUSH(list, {"driver", facts->driver.version});
    for (size_t i = 0; i < COUNT(named); i++)
        PUSH(list, {named[i].fact, named[i].value ?: "none"});
    return list;
}

struct surroundings surroundings_of(const struct facts *facts, strv libraries, const char *vendors)
{
    const strv driver = detect_driver_files(&facts->driver);
    /* The linker's cache changes whenever a library comes or goes. */
    strv paths =
        STRV(LINKER_CACHE, "/etc/os-release", WSL_DEVICE, NATIVE_DEVICE, WSL_DRIVERS, vendors);
    paths = strv_concat(strv_concat(paths, driver), libraries);
    if (facts->driver.library)
        PUSH(paths, path_dir(facts->driver.library));
    dependency_list list = dependencies_of_facts(facts);
    PUSH(list, {FACT_DRIVER_FILES, describe_files(driver)});
    FOR_EACH (library, libraries)
        if (!str_starts(path_base(*library), "libcuda.so"))
            PUSH(list,
                 {str_fmt(FACT_LIBRARY "%s", path_base(*library)), describe_library(*library)});
    const icd_list icds = detect_registered(vendors);
    FOR_EACH (icd, icds) {
        PUSH(paths, icd->file);
        if (str_eq(path_base(icd->file), ICD_NAME))
            continue;
        PUSH(paths, icd->path ?: icd->library);
        PUSH(list, {str_fmt(FACT_ICD "%s", icd->file),
                    icd->path ? describe_library(icd->path) : "a library that is missing"});
    }
    /* As they will read when they have been saved. */
    FOR_EACH (dependency, list)
        *dependency =
            (struct dependency){text_valid(dependency->fact), text_valid(dependency->value)};
    return (struct surroundings){list, paths};
}

static const char *value_of(dependency_list list, const char *fact)
{
    FOR_EACH (dependency, list)
        if (str_eq(dependency->fact, fact))
            return dependency->value;
    return NULL;
}

drift_list drift_find(dependency_list was, dependency_list now)
{
    const bool lists_icds = value_of(was, FACT_DRIVER_FILES);
    drift_list changes = {0};
    FOR_EACH (dependency, now) {
        const char *before = value_of(was, dependency->fact);
        if (before ? !str_eq(before, dependency->value)
                   : lists_icds && str_starts(dependency->fact, FACT_ICD))
            PUSH(changes, {dependency->fact, before ?: "none", dependency->value});
    }
    FOR_EACH (dependency, was)
        if (str_starts(dependency->fact, FACT_ICD) && !value_of(now, dependency->fact))
            PUSH(changes, {dependency->fact, dependency->value, "none"});
    return changes;
}

const char *drift_text(const struct drift *change)
{
    return str_fmt("%s %s → %s", change->fact, change->was, change->now);
}
