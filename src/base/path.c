#include "base/fs.h"

#include <libgen.h>
#include <string.h>

const char *path_join(const char *dir, const char *name)
{
    return str_fmt("%s%s%s", dir, str_ends(dir, "/") ? "" : "/", name + strspn(name, "/"));
}

const char *path_dir(const char *path)
{
    return dirname(str_dup(path));
}

const char *path_base(const char *path)
{
    return basename(str_dup(path));
}

const char *path_absolute(const char *path)
{
    const char *here = *path == '/' ? NULL : fs_realpath(".");
    const strv parts = strv_concat(str_split(here, "/"), str_split(path, "/"));
    strv kept = {0};
    FOR_EACH (part, parts)
        if (!str_eq(*part, "."))
            PUSH(kept, *part);
    return str_fmt("/%s", strv_join(kept, "/"));
}

const char *path_real(const char *path)
{
    const char *real = fs_realpath(path);
    if (real || str_eq(path, path_dir(path)))
        return real ?: path;
    const char *above = path_real(path_dir(path));
    if (str_eq(path_base(path), ".."))
        return path_dir(above);
    path = path_join(above, path_base(path));
    return fs_realpath(path) ?: path;
}

bool path_stays_inside(const char *path)
{
    return *path && *path != '/' && !strv_has(str_split(path, "/"), "..");
}

bool path_is_under(const char *path, strv dirs)
{
    FOR_EACH (dir, dirs)
        if (str_starts(path_join(path, ""), path_join(*dir, "")))
            return true;
    return false;
}
