#include "verify/stamp.h"

#include "base/assets.h"
#include "base/fs.h"
#include "base/sha256.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <sys/utsname.h>

static strv kernel_marks(void)
{
    struct utsname system;
    uname(&system);
    return STRV(str_dup(system.release), str_dup(system.version));
}

static const char *exact_mark(const char *path)
{
    struct stat info = {0};
    stat(path, &info);
    return str_fmt("%lx.%lx.%lx.%lx.%lx", (long)info.st_ino, (long)info.st_size,
                   (long)info.st_mtime, (long)info.st_ctime, info.st_ctim.tv_nsec);
}

static const char *lasting_mark(const char *path, const char *store)
{
    /* Native Linux may boot with another kernel driver, which no file here would show. */
    if (path_is_under(path, STRV(store)) || str_eq(path, NATIVE_DEVICE))
        return exact_mark(path);
    struct stat info;
    if (stat(path, &info) != 0)
        return "missing";
    if (str_eq(path, WSL_DEVICE))
        return "there";
    if (str_eq(path, LINKER_CACHE))
        return sha256_file(path) ?: exact_mark(path);
    if (S_ISDIR(info.st_mode))
        return strv_join(fs_list_with_hidden(path, "*"), "/");
    return str_fmt("%o.%lx.%lx.%lx", (unsigned)info.st_mode, (long)info.st_size,
                   (long)info.st_mtime, info.st_mtim.tv_nsec);
}

const char *stamp_exact(strv paths)
{
    strv marks = kernel_marks();
    FOR_EACH (path, paths)
        PUSH(marks, exact_mark(*path));
    return strv_join(marks, " ");
}

const char *stamp_lasting(strv paths, const char *store)
{
    strv marks = kernel_marks();
    FOR_EACH (path, paths)
        PUSH(marks, lasting_mark(*path, store));
    return sha256_text(strv_join(marks, "\n"));
}

/* FNV-1a, because libcrypto reads files of its own when it starts. */
const char *stamp_recipes(void)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const struct asset *asset = assets; asset->name; asset++)
        if (str_starts(asset->name, "recipes/") && str_ends(asset->name, ".ini"))
            for (const char *c = asset->text; *c; c++)
                hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    return str_fmt("%" PRIx64, hash);
}
