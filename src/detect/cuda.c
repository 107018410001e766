#include "base/env.h"
#include "base/fs.h"
#include "detect/parts.h"

static strv candidates(const struct root *root, strv hints)
{
    strv dirs = strv_concat(hints, (strv){0});
    const strv variables = STRV("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT");
    FOR_EACH (variable, variables)
        if (env_value(*variable))
            PUSH(dirs, path_absolute(env_value(*variable)));
    FOR_EACH (dir, root->program_dirs) {
        const char *nvcc = root_resolve(root, path_join(*dir, "nvcc"));
        if (nvcc)
            PUSH(dirs, path_dir(path_dir(nvcc)));
    }
    const strv patterns = STRV("/usr/local/cuda*", "/opt/cuda*", "/opt/nvidia/cuda*", "/usr");
    FOR_EACH (pattern, patterns)
        dirs = strv_concat(dirs, root_glob(root, *pattern));
    return dirs;
}

/* version.json is not always there; cuda.h is. */
static const char *header_version(const char *header)
{
    const strv found = str_match_line(header, "^#[ \t]*define[ \t]+CUDA_VERSION[ \t]+([0-9]+)");
    long number = 0;
    if (!found.count || !str_to_long(found.items[1], &number))
        return NULL;
    return str_fmt("%ld.%ld", number / 1000, number % 1000 / 10);
}

static void add_toolkit(const struct root *root, const char *dir, struct facts *facts)
{
    const char *header = root_first(root, dir, STRV("include/cuda.h", "targets/*/include/cuda.h"));
    const char *version = header ? header_version(root_text(root, header)) : NULL;
    if (!version)
        return;
    struct toolkit toolkit = {
        .root = dir,
        .version = version,
        .libdevice = root_first(root, dir,
                                STRV("nvvm/libdevice/libdevice.10.bc",
                                     "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc",
                                     "lib/cuda/nvvm/libdevice/libdevice.10.bc")),
        .stub = root_first(root, dir,
                           STRV("lib64/stubs/libcuda.so", "lib/stubs/libcuda.so",
                                "targets/*/lib/stubs/libcuda.so", "lib/*/stubs/libcuda.so")),
    };
    if (!root_has(root, path_join(dir, "bin/nvcc")))
        PUSH(toolkit.missing, "nvcc");
    if (!root_has(root, path_join(path_dir(header), "cuda_runtime.h")))
        PUSH(toolkit.missing, "cuda_runtime.h");
    if (!toolkit.libdevice)
        PUSH(toolkit.missing, "libdevice");
    toolkit.usable = !toolkit.missing.count;
    PUSH(facts->cuda, toolkit);
}

void detect_cuda(const struct root *root, strv hints, struct facts *facts)
{
    strv seen = {0};
    const strv dirs = candidates(root, hints);
    FOR_EACH (dir, dirs) {
        const char *real = root_resolve(root, *dir);
        if (real && !strv_has(seen, real)) {
            PUSH(seen, real);
            add_toolkit(root, strv_has(hints, *dir) ? *dir : real, facts);
        }
    }
}
