#include "detect/icd.h"

#include "base/fs.h"
#include "detect/parts.h"

#include <string.h>

strv icd_names(const char *dir)
{
    return fs_list_with_hidden(dir, "?*.icd");
}

icd_list detect_vendors(const struct root *root, const char *vendors)
{
    icd_list icds = {0};
    const strv names = icd_names(root_host_path(root, vendors));
    FOR_EACH (name, names) {
        struct icd icd = {.file = path_join(vendors, *name)};
        const char *text = root_text(root, icd.file) ?: "";
        /* A CR stays, as it does for the loaders. */
        icd.library = str_ndup(text, strcspn(text, "\n"));
        icd.path = root_library(root, icd.library);
        icd.found = icd.path;
        PUSH(icds, icd);
    }
    return icds;
}

static const char *loader_kind(const struct root *root, const char *path)
{
    struct text file = {0};
    struct error ignored = {0};
    const char *sign = "OCL_ICD_FILENAMES"; /* ocl-icd does not know this variable */
    return fs_read(root_host_path(root, path), &file, &ignored) &&
                   memmem(file.bytes, file.size, sign, strlen(sign))
               ? "khronos"
               : "ocl-icd";
}

void detect_opencl(const struct root *root, const char *vendors, struct facts *facts)
{
    const strv loaders = root_libraries(root, "libOpenCL.so.1");
    FOR_EACH (path, loaders)
        PUSH(facts->loaders, {*path, loader_kind(root, *path)});
    facts->icds = detect_vendors(root, vendors);
}

icd_list detect_registered(const char *vendors)
{
    const struct root root = root_open(NULL);
    return detect_vendors(&root, vendors);
}
