#include "base/env.h"

#include "base/fs.h"
#include "base/windows.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *env_value(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *env_home(void)
{
    if (str_starts(env_value("HOME"), "/"))
        return env_value("HOME");
    const struct passwd *user = getpwuid(geteuid());
    return user ? str_dup(user->pw_dir) : NULL;
}

bool env_sudo_caller(long *uid)
{
    return geteuid() == 0 && str_to_long(env_value("SUDO_UID"), uid);
}

strv env_current(void)
{
    strv env = {0};
    for (char **entry = environ; *entry; entry++)
        PUSH(env, *entry);
    return env;
}

static const char *name_of(const char *entry)
{
    return str_ndup(entry, strcspn(entry, "="));
}

const char *env_get(strv env, const char *name)
{
    const char *prefix = str_fmt("%s=", name);
    FOR_EACH (entry, env)
        if (str_starts(*entry, prefix))
            return *entry + strlen(prefix);
    return NULL;
}

strv env_without(strv env, strv patterns)
{
    strv kept = {0};
    FOR_EACH (entry, env)
        if (!strv_glob(patterns, name_of(*entry)))
            PUSH(kept, *entry);
    return kept;
}

strv env_with(strv env, strv settings)
{
    strv names = {0};
    FOR_EACH (setting, settings)
        PUSH(names, name_of(*setting));
    return strv_concat(env_without(env, names), settings);
}

strv env_clean_path(const char *root)
{
    const strv windows = windows_drives(root);
    const strv dirs = strv_concat(str_split(env_value("PATH"), ":"),
                                  STRV("/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"));
    strv kept = {0};
    FOR_EACH (dir, dirs)
        if (**dir == '/' && !str_glob(path_join(*dir, ""), "/mnt/[a-z]/*") &&
            !path_is_under(*dir, windows) &&
            !fs_exists(str_fmt("%s%s/conda-meta", root, path_dir(*dir))))
            strv_add_new(&kept, *dir);
    return kept;
}

strv env_clean(void)
{
    const strv dropped =
        str_split("POCL_* OCL_ICD_* OPENCL_VENDOR_PATH OPENCL_LAYER* CONDA_* CMAKE_* CTEST_* "
                  "DESTDIR CC CXX CPP LD AR AS NM RANLIB STRIP CFLAGS CXXFLAGS CPPFLAGS LDFLAGS "
                  "MAKEFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH "
                  "NINJA_STATUS CLICOLOR_FORCE LANGUAGE",
                  " ");
    /* The C locale, because the children's messages are read here. Python heeds LANGUAGE even
     * in that locale. */
    return env_with(env_without(env_current(), dropped),
                    STRV(str_fmt("PATH=%s", strv_join(env_clean_path(""), ":")), "LC_ALL=C"));
}

strv env_with_vendors(strv env, const char *dir)
{
    /* Older Khronos loaders need the slash. */
    return env_with(env, STRV(str_fmt("OCL_ICD_VENDORS=%s/", dir)));
}

strv env_only_vendors(strv env, const char *dir)
{
    return env_with_vendors(env_without(env, STRV("OCL_ICD_FILENAMES")), dir);
}

const char *env_which(strv env, const char *program)
{
    if (strchr(program, '/'))
        return program;
    const strv dirs = str_split(env_get(env, "PATH"), ":");
    FOR_EACH (dir, dirs)
        if (fs_is_program(path_join(*dir, program)))
            return path_join(*dir, program);
    return NULL;
}

const char *as_root(const char *command)
{
    return geteuid() == 0 ? command : str_fmt("sudo %s", command);
}

const char *as_root_set_aside(const char *file)
{
    return as_root(strv_command(STRV("mv", file, str_fmt("%s.off", file))));
}
