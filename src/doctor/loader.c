/* The loader. */
#include "base/env.h"
#include "doctor/exam.h"

static strv describe(const struct exam *exam)
{
    strv lines = {0};
    FOR_EACH (other, exam->facts->loaders)
        if (other != exam->loader)
            PUSH(lines, str_fmt("%s comes later", owned_path(exam, other->path)));
    FOR_EACH (dir, exam->folders)
        PUSH(lines, str_fmt("it reads %s%s", *dir,
                            root_has(&exam->root, *dir) ? "" : ", which does not exist"));
    const strv ignored = str_eq(exam->loader->kind, "khronos") ? STRV("OPENCL_VENDOR_PATH=*")
                                                               : STRV("OCL_ICD_FILENAMES=*");
    const strv env = env_current();
    FOR_EACH (setting, env)
        if (strv_glob(STRV("OCL_ICD_*", "OPENCL_VENDOR_PATH=*", "OPENCL_LAYERS=*"), *setting))
            PUSH(lines, str_fmt("%s%s", *setting,
                                strv_glob(ignored, *setting) ? ", which it ignores" : ""));
    return lines;
}

void judge_loader(struct exam *exam)
{
    const char *packages = strv_join(packages_named(exam, "loader"), " ");
    if (!exam->loader) {
        struct finding *finding = exam_add(
            exam, "loader-missing", SEVERITY_ERROR,
            "The OpenCL loader, through which every program reaches OpenCL, is not installed.%s",
            *packages ? str_fmt(" Its package is %s.", packages) : "");
        finding->evidence = STRV("there is no " LOADER_NAME " in any of the linker's folders");
        finding->follows = STRV(LOADER_NAME ": cannot open shared object file");
        remedy_install(exam, finding, "loader");
        return;
    }
    const char *path = owned_path(exam, exam->loader->path);
    if (!exam->together.refusal) {
        const strv lines = describe(exam);
        exam_pass(exam, "loader", "The loader is %s, of the kind %s", path, exam->loader->kind)
            ->evidence = lines;
        return;
    }
    struct finding *finding = exam_add(exam, "loader-broken", SEVERITY_ERROR,
                                       "The OpenCL loader %s does not work.", path);
    finding->evidence = strv_concat(STRV(exam->together.refusal), describe(exam));
    finding->advice = STRV("If the command does not help, move that file away.");
    finding->fix = reinstall_of(exam, exam->loader->path) ?: as_root("ldconfig");
}
