/* Who called. */
#include "base/env.h"
#include "base/session.h"
#include "context/context.h"

#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

bool caller_become(struct context *context, bool keep_root, struct error *err)
{
    long uid = 0;
    if (!env_sudo_caller(&uid) || uid == 0)
        return true;
    if (keep_root && !helper_start(&context->helper, err))
        return false;
    const struct passwd *user = getpwuid((uid_t)uid);
    if (!user)
        return FAIL(err, ERROR_FAILED, "Run clsetup without sudo.",
                    "sudo names user %ld, who does not exist", uid);
    setenv("HOME", user->pw_dir, 1);
    setenv("USER", user->pw_name, 1);
    setenv("LOGNAME", user->pw_name, 1);
    const char *name = str_dup(user->pw_name);
    const gid_t group = user->pw_gid;
    if (initgroups(name, group) != 0 || setgid(group) != 0 || setuid((uid_t)uid) != 0)
        return FAIL_ERRNO(err, "go on as the user", name);
    waker_start();
    return true;
}
