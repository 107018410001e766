#include "base/typed.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/text.h"

#include <pwd.h>
#include <string.h>

/* Under sudo, "~" is still the caller's. */
static const char *home_of(const char *name)
{
    long caller = 0;
    if (!*name && !env_sudo_caller(&caller))
        return env_home();
    const struct passwd *user = *name ? getpwnam(name) : getpwuid((uid_t)caller);
    return user ? str_dup(user->pw_dir) : NULL;
}

static bool refuse_foreign(const char *typed, struct error *err)
{
    /* Without quotes, a shell has taken the backslashes. */
    const strv drive = str_match(typed, "^([A-Za-z]):[\\/]?(.*)");
    if (drive.count)
        return FAIL(
            err, ERROR_INPUT,
            str_fmt("Under WSL that is /mnt/%s/%s. A folder of Linux's own is much quicker.",
                    str_lower(drive.items[1]), str_replace(drive.items[2], "\\", "/")),
            "'%s' is a Windows path", typed);
    if (str_match(typed, "^(\\.{0,2}|~)\\\\").count)
        return FAIL(err, ERROR_INPUT, "Write the path as Linux has it, with '/'.",
                    "'%s' is a Windows path", typed);
    if (str_match(typed, "^(\\$[{A-Za-z_]|%[A-Za-z_]+%)").count)
        return FAIL(err, ERROR_INPUT, "Write the path itself. '~/' stands for your home.",
                    "'%s' starts with a variable, which clsetup does not expand", typed);
    return str_eq(text_printable(typed), typed) ||
           FAIL(err, ERROR_INPUT, "Type the path again; do not paste it.",
                "'%s' has a control character in it", typed);
}

bool typed_path(const char *typed, const char **path, struct error *err)
{
    if (!refuse_foreign(typed, err))
        return false;
    const char *whole = typed;
    if (*typed == '~') {
        const size_t length = strcspn(typed, "/");
        const char *home = home_of(str_ndup(typed + 1, length - 1));
        if (!home)
            return FAIL(err, ERROR_INPUT, "Write the whole path.", "%.*s is nobody's home",
                        (int)length, typed);
        whole = path_join(home, typed + length);
    }
    if (*whole != '/' && !fs_realpath("."))
        return FAIL(err, ERROR_INPUT, "Change to another folder, or write the whole path.",
                    "'%s' counts from the working folder, which is gone or closed to you", typed);
    *path = path_absolute(whole);
    if (strv_has(str_split(*path, "/"), ".."))
        *path = path_real(*path);
    return true;
}

bool typed_is_url(const char *typed)
{
    return str_match(typed, "^[[:alpha:]][[:alnum:]+]+://").count;
}
