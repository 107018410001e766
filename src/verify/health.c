#include "verify/health.h"

#include "base/fs.h"
#include "base/sha256.h"

#include <errno.h>
#include <string.h>

struct linkage linkage_of(const char *library, const char *home)
{
    const struct proc_result result =
        proc_run(&(struct proc){.argv = STRV("ldd", library), .timeout_s = 20});
    struct linkage linkage = {0};
    FOR_EACH (line, result.out) {
        const strv found = str_match(*line, "^\t([^ ]+) => (not found|(/.*) \\(0x)");
        if (found.count && !*found.items[3])
            strv_add_new(&linkage.missing, found.items[1]);
        else if (found.count && !path_is_under(found.items[3], STRV(home)))
            PUSH(linkage.found, found.items[3]);
    }
    if (result.status > 0 && result.lines.count)
        linkage.problem = str_trim(result.lines.items[0]);
    if (result.status < 0)
        linkage.silence = str_fmt("its libraries cannot be listed: ldd %s", result.outcome);
    return linkage;
}

/* NULL if it is as it was published. */
static const char *damage_of(const char *path, const struct stored_file *file)
{
    const char *link = fs_readlink(path);
    if (!link && errno != EINVAL)
        return errno == ENOENT ? "missing" : str_fmt("unreadable (%s)", strerror(errno));
    if (link || file->link)
        return str_eq(link, file->link) ? NULL : "damaged";
    const char *sha256 = sha256_file(path);
    if (!sha256)
        return str_fmt("unreadable (%s)", strerror(errno));
    return str_eq(sha256, file->sha256) ? NULL : "damaged";
}

static void check_files(const struct generation *generation, struct health *health)
{
    const char *first = generation->unreadable;
    FOR_EACH (file, generation->receipt.files) {
        const char *path = path_join(generation->dir, file->path);
        const char *state = damage_of(path, file);
        if (!state)
            continue;
        PUSH(health->damage, {str_fmt("file %s", file->path), "intact", state});
        first = first ?: str_fmt("%s is %s", path, state);
    }
    if (!first)
        return;
    health->fault = FAULT_FILES;
    health->problem = health->damage.count > 1
                          ? str_fmt("%s, and %zu more of its files are not as they were", first,
                                    health->damage.count - 1)
                          : first;
}

/* Programs load what the generation's .icd names, which is a whole path. */
static void check_place(const struct generation *generation, struct health *health)
{
    const char *library = path_join(generation->dir, generation->receipt.build.library);
    const char *named = fs_text(path_join(generation->dir, GENERATION_ICD));
    if (!named || str_eq(path_real(str_trim(named)), path_real(library)))
        return;
    PUSH(health->damage, {"place", str_trim(named), library});
    health->fault = FAULT_FILES;
    health->problem =
        str_fmt("the store was moved or copied, and programs still look for %s", str_trim(named));
}

static void check_libraries(const struct generation *generation, struct health *health)
{
    const struct receipt *receipt = &generation->receipt;
    const struct linkage linkage =
        linkage_of(path_join(generation->dir, receipt->build.library), generation->dir);
    health->libraries = linkage.found;
    if (linkage.silence) {
        health->fault = FAULT_UNKNOWN;
        health->problem = linkage.silence;
        return;
    }
    strv named = {0};
    FOR_EACH (name, linkage.missing) {
        const char *was = NULL;
        FOR_EACH (path, receipt->libraries)
            was = str_eq(path_base(*path), *name) ? *path : was;
        PUSH(health->damage, {str_fmt(FACT_LIBRARY "%s", *name), was ?: "unknown", "missing"});
        if (str_eq(*name, DRIVER_LIBRARY))
            continue;
        PUSH(named, was ?: *name);
        if (was)
            PUSH(health->lost, was);
    }
    if (named.count || linkage.problem) {
        health->fault = FAULT_LIBRARIES;
        health->problem = named.count
                              ? str_fmt("it cannot load without %s, which %s gone",
                                        strv_join(named, " and "), named.count > 1 ? "are" : "is")
                              : str_fmt("it cannot load: %s", linkage.problem);
    } else if (linkage.missing.count) {
        health->fault = FAULT_NO_DRIVER;
        health->problem = "it cannot load without NVIDIA's driver, and " DRIVER_LIBRARY " is gone";
    }
}

struct health health_of(const struct generation *generation, const struct facts *facts)
{
    struct health health = {0};
    check_files(generation, &health);
    if (!health.fault)
        check_place(generation, &health);
    if (!health.fault)
        check_libraries(generation, &health);
    if (!health.fault && strv_has(generation->receipt.build.devices, "cuda") &&
        !str_eq(facts->driver.status, "ok")) {
        health.fault = FAULT_NO_DRIVER;
        health.problem = str_fmt("NVIDIA's driver does not work: %s",
                                 facts->driver.problem ?: "there is no " DRIVER_LIBRARY);
    }
    const char *cuda = generation->receipt.choices.cuda.version;
    if (!health.fault && toolkit_too_new(cuda, &facts->driver)) {
        health.fault = FAULT_OLD_DRIVER;
        health.problem = str_fmt("it was built with CUDA %s, and the driver goes up to CUDA %s",
                                 cuda, facts->driver.cuda_version);
    }
    return health;
}
