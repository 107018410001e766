/* Which copy of each of NVIDIA's libraries a program gets: the first that the linker finds. */
#include "base/env.h"
#include "base/fs.h"
#include "base/version.h"
#include "doctor/exam.h"
#include "probe/cuda.h"

#include <sys/stat.h>

#define COMPILER "libnvidia-ptxjitcompiler.so.1"
#define FRONT_END "libnvidia-nvvm.so.4"
#define LIBRARIES STRV("libcuda.so.1", "libnvidia-ml.so.1", COMPILER)

bool is_from_windows(const char *library)
{
    return str_starts(library, "/usr/lib/wsl/");
}

strv copies_of_driver(const struct exam *exam)
{
    const strv names = LIBRARIES;
    strv lines = {0};
    FOR_EACH (name, names) {
        const strv copies = root_libraries(&exam->root, *name);
        FOR_EACH (copy, copies)
            PUSH(lines, str_fmt("%s %s", is_from_windows(*copy) ? *copy : owned_path(exam, *copy),
                                copy == copies.items ? "wins" : "comes later"));
    }
    return lines;
}

struct finding *judge_wrong_library(struct exam *exam, const char *library, enum severity severity)
{
    const char *dir = path_dir(library);
    const bool stub = cuda_status_in(exam->facts->driver.problem) == CUDA_STUB;
    struct finding *finding = exam_add(exam, stub ? "driver-stub" : "linux-driver-in-wsl", severity,
                                       WITH("library", owned_path(exam, library)));
    const strv preferred = str_split(env_value("LD_LIBRARY_PATH"), ":");
    strv others = {0};
    FOR_EACH (entry, preferred)
        if (!str_eq(path_absolute(*entry), dir))
            PUSH(others, *entry);
    const char *removal = stub ? NULL : removal_of(exam, library);
    if (removal) {
        finding_amend(finding, "library.remove", NO_VALUES);
        finding->fix = str_fmt("%s && %s", removal, as_root("ldconfig"));
    } else if (others.count < preferred.count) {
        finding_amend(finding, "library.off-path", WITH("folder", dir));
        finding->fix = str_fmt("export LD_LIBRARY_PATH=%s", str_quote(strv_join(others, ":")));
    } else {
        /* ldconfig would make a link anew, and reads only names that start with "lib". */
        const char *real = root_resolve(&exam->root, library);
        finding_amend(
            finding, "library.move",
            WITH("path", real, "aside", str_fmt("%s/off-%s", path_dir(real), path_base(real))));
    }
    return finding;
}

void judge_companions(struct exam *exam)
{
    const strv names = LIBRARIES;
    if (!is_from_windows(exam->facts->driver.library))
        return;
    FOR_EACH (name, names) {
        const char *winner = root_library(&exam->root, *name);
        if (winner && !is_from_windows(winner) &&
            root_has(&exam->root, path_join(WSL_LIBRARIES, *name))) {
            const strv copies = copies_of_driver(exam);
            judge_wrong_library(exam, winner, SEVERITY_WARNING)->evidence = copies;
            return;
        }
    }
}

const char *foreign_compiler(const struct exam *exam)
{
    const char *winner = root_library(&exam->root, COMPILER);
    return winner && is_from_windows(exam->facts->driver.library) && !is_from_windows(winner)
               ? owned_path(exam, winner)
               : NULL;
}

/* A container's image may have an empty file in the place of one. */
static bool has_library(const struct root *root, const char *name)
{
    const char *path = root_library(root, name);
    struct stat info;
    return path && stat(root_host_path(root, path), &info) == 0 && info.st_size > 0;
}

const char *missing_compiler(const struct exam *exam)
{
    const char *cuda = exam->facts->driver.cuda_version;
    /* From the drivers for CUDA 12.2 on, a library of its own compiles OpenCL C. */
    if (cuda && version_test(cuda, ">=", "12.2") && !has_library(&exam->root, FRONT_END))
        return FRONT_END;
    return has_library(&exam->root, COMPILER) ? NULL : COMPILER;
}
