#include "base/fs.h"
#include "base/version.h"
#include "detect/parts.h"

static strv candidates(const struct root *root, strv hints)
{
    strv patterns = STRV("/usr/lib/llvm*/bin/llvm-config", "/usr/lib64/llvm*/bin/llvm-config",
                         "/usr/lib/llvm/*/bin/llvm-config", "/usr/local/llvm*/bin/llvm-config",
                         "/opt/llvm*/bin/llvm-config");
    FOR_EACH (dir, root->program_dirs) {
        PUSH(patterns, path_join(*dir, "llvm-config"));
        PUSH(patterns, path_join(*dir, "llvm-config-[0-9]*"));
    }
    strv configs = hints;
    FOR_EACH (pattern, patterns)
        configs = strv_concat(configs, root_glob(root, *pattern));
    return configs;
}

static const char *host_cpu(const struct root *root, const char *llc)
{
    const strv found = str_match_line(root_run(root, llc, "--version"), "Host CPU: *([^ ]+)");
    if (!found.count)
        return NULL;
    return strv_has(STRV("(unknown)", "generic"), found.items[1]) ? "unknown" : found.items[1];
}

static void find_missing(const struct root *root, const char *bindir, struct llvm *llvm)
{
    const strv programs = STRV("clang", "clang++", "opt", "llc", "lli", "llvm-as", "llvm-link");
    FOR_EACH (program, programs)
        if (!root_first(root, bindir,
                        STRV(*program, str_fmt("%s-%s", *program, version_major(llvm->version)))))
            PUSH(llvm->missing, *program);
    const char *includedir = root_run(root, llvm->config, "--includedir") ?: "/";
    if (!root_has(root, path_join(includedir, "llvm")))
        PUSH(llvm->missing, "LLVM's headers");
    if (!root_has(root, path_join(includedir, "clang")))
        PUSH(llvm->missing, "Clang's headers");
    if (!root_first(root, llvm->libdir, STRV("libLLVM*.so")))
        PUSH(llvm->missing, "libLLVM.so");
    if (!root_first(root, llvm->libdir, STRV("libclang-cpp.so")))
        PUSH(llvm->missing, "libclang-cpp.so");
}

static struct llvm describe(const struct root *root, const char *config, const char *bindir)
{
    struct llvm llvm = {
        .config = config,
        .version = version_find(root_run(root, config, "--version")),
        .libdir = root_run(root, config, "--libdir"),
    };
    if (!llvm.version || !bindir || !llvm.libdir) {
        PUSH(llvm.missing, "an llvm-config that runs");
        return llvm;
    }
    find_missing(root, bindir, &llvm);
    if (!str_has(root_run(root, config, "--targets-built"), "NVPTX")) {
        llvm.cpu_only = !llvm.missing.count;
        PUSH(llvm.missing, "the NVPTX target");
    }
    llvm.usable = !llvm.missing.count;
    if (llvm.usable || llvm.cpu_only)
        llvm.host_cpu = host_cpu(root, path_join(bindir, "llc"));
    return llvm;
}

void detect_llvm(const struct root *root, strv hints, struct facts *facts)
{
    strv seen = {0};
    const strv configs = candidates(root, hints);
    FOR_EACH (config, configs) {
        const char *real = root_resolve(root, *config);
        if (!real || strv_has(seen, real))
            continue;
        PUSH(seen, real);
        /* Wrapper scripts lead to an LLVM that is already listed. */
        const char *bindir = root_run(root, *config, "--bindir");
        const struct llvm llvm = describe(root, *config, bindir);
        const char *identity = str_fmt("%s %s", llvm.version ?: real, bindir ?: "");
        if (!strv_has(seen, identity))
            PUSH(facts->llvm, llvm);
        PUSH(seen, identity);
    }
}
