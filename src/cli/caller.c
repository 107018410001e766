/* Who called, and where their files are. */
#include "base/env.h"
#include "base/fs.h"
#include "cli/cli.h"
#include "detect/detect.h"
#include "store/store.h"

#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

bool caller_become(struct context *context, bool keep_root, struct error *err)
{
    long uid = 0;
    if (geteuid() != 0 || !str_to_long(env_value("SUDO_UID"), &uid) || uid == 0)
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
    return (initgroups(name, group) == 0 && setgid(group) == 0 && setuid((uid_t)uid) == 0) ||
           FAIL_ERRNO(err, "go on as the user", name);
}

/* NULL if there is no home to put it in. */
static const char *xdg_dir(const char *variable, const char *in_home)
{
    const char *base = env_value(variable);
    const struct passwd *user = env_value("HOME") ? NULL : getpwuid(geteuid());
    const char *home = user ? user->pw_dir : env_value("HOME");
    if (!str_starts(base, "/"))
        base = home ? path_join(home, in_home) : NULL;
    return base ? path_absolute(path_join(base, "clsetup")) : NULL;
}

static void place_store(struct context *context)
{
    const struct options *options = &context->options;
    struct places *places = &context->places;
    places->prefix = options->prefix
                         ?: options->user ? xdg_dir("XDG_DATA_HOME", ".local/share")
                                          : SYSTEM_PREFIX;
    places->vendors = options->vendors
                          ?: options->user && places->prefix ? path_join(places->prefix, "vendors")
                                                             : SYSTEM_VENDORS;
}

bool caller_places(struct context *context, struct error *err)
{
    const char *state = xdg_dir("XDG_STATE_HOME", ".local/state");
    context->config = xdg_dir("XDG_CONFIG_HOME", ".config");
    context->places.cache = context->options.cache ?: xdg_dir("XDG_CACHE_HOME", ".cache");
    place_store(context);
    if (!state || !context->config || !context->places.cache || !context->places.prefix)
        return FAIL(err, ERROR_INPUT, "Set HOME.", "this user has no home folder");
    if (!json_string(state) || !json_string(context->places.prefix) ||
        !json_string(context->places.vendors))
        return FAIL(err, ERROR_INPUT, "Choose folders whose names are UTF-8.",
                    "the path of the work folder, the store or the vendors folder is not UTF-8");
    context->places.works = path_join(state, "work");
    context->logs = path_join(state, "logs");
    return true;
}

bool caller_find_install(struct context *context, long *generation, struct error *err)
{
    const char *first = context->places.prefix;
    *generation = store_current(first);
    if (!*generation && !context->options.prefix && !context->options.user) {
        context->options.user = true;
        place_store(context);
        *generation = context->places.prefix ? store_current(context->places.prefix) : 0;
    }
    return *generation || FAIL(err, ERROR_FAILED,
                               "Run 'clsetup install', or give the --prefix that you installed to.",
                               "nothing is installed in %s", first);
}
