/* Where the caller's files and the store are. */
#include "base/env.h"
#include "base/fs.h"
#include "base/windows.h"
#include "context/context.h"
#include "detect/detect.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool options_name_machine(const struct options *options)
{
    return options->sysroot || options->facts;
}

/* NULL if there is no home to put it in. */
static const char *xdg_dir(const char *variable, const char *in_home)
{
    const char *base = env_value(variable);
    const char *home = env_home();
    if (!str_starts(base, "/"))
        base = home ? path_join(home, in_home) : NULL;
    return base ? path_absolute(path_join(base, "clsetup")) : NULL;
}

const char *places_user_prefix(void)
{
    return xdg_dir("XDG_DATA_HOME", ".local/share");
}

void places_place_store(struct context *context)
{
    const struct options *options = &context->options;
    struct places *places = &context->places;
    places->prefix = options->prefix;
    if (!places->prefix)
        places->prefix = options->user ? places_user_prefix() : SYSTEM_PREFIX;
    /* One store has one name, by whichever link it is reached. */
    if (places->prefix)
        places->prefix = path_real(places->prefix);
    if (options->vendors)
        places->vendors = options->vendors;
    else if (options->user && places->prefix)
        places->vendors = path_join(places->prefix, "vendors");
    else
        places->vendors = SYSTEM_VENDORS;
}

/* For what cannot be in the home. Root installs what is built there, so it must be private. */
static bool outside_home(bool make, const char **dir, struct error *err)
{
    const char *base = str_starts(env_value("TMPDIR"), "/") ? env_value("TMPDIR") : "/var/tmp";
    *dir = path_absolute(str_fmt("%s/clsetup-%u", base, geteuid()));
    if (make && fs_missing(*dir) && mkdir(*dir, 0700) != 0 && errno != EEXIST)
        return FAIL_ERRNO(err, "make the folder", *dir);
    struct stat info;
    if (lstat(*dir, &info) != 0)
        return (!make && errno == ENOENT) || FAIL_ERRNO(err, "read", *dir);
    return (S_ISDIR(info.st_mode) && info.st_uid == geteuid() && !(info.st_mode & 077)) ||
           FAIL(err, ERROR_FAILED, "Remove it, or set XDG_STATE_HOME to a folder of your own.",
                "%s is not this user's private folder", *dir);
}

static bool is_closed(const char *dir)
{
    return !fs_can_write(dir) && (errno == EACCES || errno == EROFS);
}

bool places_choose(struct context *context, bool writes, struct error *err)
{
    struct places *places = &context->places;
    const char *state = xdg_dir("XDG_STATE_HOME", ".local/state");
    context->config = xdg_dir("XDG_CONFIG_HOME", ".config");
    places->cache = context->options.cache ?: xdg_dir("XDG_CACHE_HOME", ".cache");
    places_place_store(context);
    if (!state || !context->config || !places->cache || !places->prefix)
        return FAIL(err, ERROR_INPUT, "Set HOME.", "this user has no home folder");
    if (is_closed(state) && !outside_home(writes, &state, err))
        return false;
    if (!json_string(state) || !json_string(places->prefix) || !json_string(places->vendors))
        return FAIL(err, ERROR_INPUT, "Choose folders whose names are UTF-8.",
                    "the path of the work folder, the store or the vendors folder is not UTF-8");
    places->works = path_join(state, "work");
    places->logs = path_join(state, "logs");
    places->proofs = path_join(state, "verified.json");
    return true;
}

bool places_leave_windows(struct context *context, bool writes, struct error *err)
{
    const char *dir = NULL;
    if (!windows_holds(context->places.works))
        return true;
    if (!outside_home(writes, &dir, err))
        return false;
    context->places.works = path_join(dir, "work");
    return true;
}

bool places_need_root(const struct context *context, strv vendors)
{
    const strv dirs = strv_concat(vendors, STRV(context->places.prefix));
    bool needed = false;
    FOR_EACH (dir, dirs)
        needed = needed || strv_has(STRV(SYSTEM_PREFIX, SYSTEM_VENDORS), *dir) || is_closed(*dir);
    return needed && !context->options.user;
}

strv places_closed(repair_list repairs, strv vendors)
{
    strv dirs = strv_concat(vendors, (strv){0});
    FOR_EACH (repair, repairs)
        PUSH(dirs, path_dir(repair->path));
    strv closed = {0};
    FOR_EACH (dir, dirs)
        if (str_eq(*dir, SYSTEM_VENDORS) || is_closed(*dir))
            strv_add_new(&closed, *dir);
    return closed;
}

strv places_options(const struct context *context)
{
    const struct options *options = &context->options;
    const strv user = options->user ? STRV("--user") : (strv){0};
    return options->prefix ? strv_concat(user, STRV("--prefix", options->prefix)) : user;
}

strv places_install_options(const struct context *context)
{
    const struct places *places = &context->places;
    const char *usual =
        context->options.user ? path_join(places->prefix, "vendors") : SYSTEM_VENDORS;
    const strv options = places_options(context);
    return str_eq(places->vendors, usual)
               ? options
               : strv_concat(options, STRV("--vendors", places->vendors));
}

const char *places_command(const struct context *context, const char *command)
{
    return strv_command(strv_concat(STRV("clsetup", command), places_options(context)));
}
