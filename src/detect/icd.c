#include "base/env.h"
#include "base/fs.h"
#include "detect/parts.h"

#include <string.h>

static icd_list read_vendors(const struct root *root, const char *vendors)
{
    icd_list icds = {0};
    const strv names = fs_list(root_host_path(root, vendors), "*.icd");
    FOR_EACH (name, names) {
        struct icd icd = {.file = path_join(vendors, *name)};
        const char *text = root_text(root, icd.file) ?: "";
        /* A CR stays, as it does for the loaders. */
        icd.library = str_ndup(text, strcspn(text, "\n"));
        if (strchr(icd.library, '/')) {
            icd.path = root_has(root, icd.library) ? icd.library : NULL;
        } else if (*icd.library) {
            const strv copies = root_libraries(root, icd.library);
            icd.path = copies.count ? copies.items[0] : NULL;
        }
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
    facts->icds = read_vendors(root, vendors);
}

icd_list detect_registered(const char *vendors)
{
    const struct root root = root_open(NULL);
    return read_vendors(&root, vendors);
}

static strv conda_environments(const struct root *root)
{
    strv prefixes = env_value("CONDA_PREFIX") ? STRV(env_value("CONDA_PREFIX")) : (strv){0};
    const char *home = env_value("HOME");
    if (!home)
        return prefixes;
    prefixes = strv_concat(
        prefixes, str_split(root_text(root, path_join(home, ".conda/environments.txt")), "\r\n"));
    const strv patterns = STRV("*conda*", "*forge*", "*conda*/envs/*", "*forge*/envs/*",
                               "*mamba*/envs/*", ".conda/envs/*", ".local/share/mamba/envs/*");
    FOR_EACH (pattern, patterns)
        prefixes = strv_concat(prefixes, root_glob(root, path_join(home, *pattern)));
    return prefixes;
}

strv detect_blind_conda(const char *library)
{
    const struct root root = root_open(NULL);
    const strv prefixes = conda_environments(&root);
    strv blind = {0};
    FOR_EACH (prefix, prefixes) {
        if (!root_has(&root, path_join(*prefix, "lib/libOpenCL.so.1")))
            continue;
        /* conda's loader also reads the folders in its own, which is how ocl-icd-system works. */
        const char *vendors = path_join(*prefix, "etc/OpenCL/vendors");
        const strv dirs = strv_concat(STRV(vendors), root_glob(&root, path_join(vendors, "*")));
        bool sees = false;
        FOR_EACH (dir, dirs) {
            const icd_list icds = read_vendors(&root, *dir);
            FOR_EACH (icd, icds)
                sees = sees || str_eq(icd->library, library);
        }
        if (!sees)
            strv_add_new(&blind, *prefix);
    }
    return blind;
}
