/* The files that a build against the loader needs. */
#include "base/fs.h"
#include "doctor/exam.h"

static const char *first_in(const struct root *root, strv dirs, const char *name)
{
    FOR_EACH (dir, dirs)
        if (root_has(root, path_join(*dir, name)))
            return path_join(*dir, name);
    return NULL;
}

void judge_dev_files(struct exam *exam)
{
    const struct root *root = &exam->root;
    const strv link_dirs = root_link_dirs(root);
    const char *header = first_in(root, STRV("/usr/include", "/usr/local/include"), "CL/cl.h");
    const char *library = first_in(root, link_dirs, "libOpenCL.so");
    if (header && library) {
        exam_pass(exam, "dev-files", "Builds find OpenCL. For CMake, OpenCL_LIBRARY is %s",
                  library);
        return;
    }
    const char *loader = first_in(root, link_dirs, LOADER_NAME);
    const char *packages = strv_join(packages_named(exam, "opencl"), " ");
    struct finding *finding =
        exam_add(exam, "dev-files-missing", SEVERITY_NOTE,
                 "To build a program that uses OpenCL, you need its development files%s%s. To run "
                 "one, you do not.",
                 *packages ? ": " : "", packages);
    if (!header)
        PUSH(finding->evidence, "there is no CL/cl.h");
    if (!library)
        PUSH(finding->evidence, "there is no libOpenCL.so, without the .1");
    finding->advice = STRV(str_fmt(
        "Then give CMake the file, not a folder: -DOpenCL_LIBRARY=%s",
        library ?: path_join(loader ? path_dir(loader) : *link_dirs.items, "libOpenCL.so")));
    /* Without a compiler, nobody here builds anything. */
    finding->detail = !root_program(root, "cc") && !root_program(root, "gcc") &&
                      !root_program(root, "clang") && !root_program(root, "cmake");
    if (!finding->detail)
        remedy_install(exam, finding, "opencl");
}
