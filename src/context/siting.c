/* Whether the folders of an install will do, before anything is made. */
#include "base/fs.h"
#include "base/windows.h"
#include "context/context.h"

#include <sys/stat.h>

bool siting_check_folder(const char *option, const char *dir, struct error *err)
{
    const char *obstacle = fs_in_the_way(dir);
    return !obstacle || FAIL(err, ERROR_INPUT, str_fmt("Give %s a folder, or a new name.", option),
                             "%s cannot be the folder for %s: %s is %s", dir, option,
                             str_eq(obstacle, dir) ? "it" : obstacle,
                             fs_exists(obstacle) ? "a file" : "a link to nothing");
}

bool siting_check(const struct context *context, struct error *err)
{
    const struct places *places = &context->places;
    if (!siting_check_folder("--cache", places->cache, err))
        return false;
    if (options_name_machine(&context->options))
        return true;
    if (!siting_check_folder("--prefix", places->prefix, err))
        return false;
    const strv changing =
        STRV(path_join(places->prefix, "current"), path_join(places->prefix, "gen"));
    if (path_is_under(places->vendors, changing) ||
        path_is_under(path_real(places->vendors), changing))
        return FAIL(err, ERROR_INPUT, "Give --vendors a folder of its own.",
                    "%s is inside a generation", places->vendors);
    if (path_is_under(places->prefix, STRV(path_real(places->works), path_real(places->logs))))
        return FAIL(err, ERROR_INPUT, "Give --prefix a folder of its own.",
                    "%s is among clsetup's builds or logs, which it removes", places->prefix);
    return siting_check_folder("--vendors", places->vendors, err);
}

/* The highest folder on the way to `dir` that other users cannot enter, or NULL. */
static const char *closed_to_others(const char *dir)
{
    const char *closed = NULL;
    for (dir = path_real(dir); !str_eq(dir, "/"); dir = path_dir(dir)) {
        struct stat info;
        if (stat(dir, &info) == 0 && !(info.st_mode & S_IXOTH))
            closed = dir;
    }
    return closed;
}

strv siting_warnings(const struct context *context, const struct plan *plan)
{
    const struct places *places = &context->places;
    strv warnings = {0};
    if (!plan->work)
        return warnings;
    if (!plan->generation && windows_holds(places->prefix))
        PUSH(warnings,
             str_fmt("%s is on a Windows drive, where OpenCL loads slowly and links may not work. "
                     "--prefix puts the install elsewhere.",
                     places->prefix));
    if (options_name_machine(&context->options) || closed_to_others(places->vendors))
        return warnings;
    const char *llvm = plan->choices.llvm.path;
    const char *closed = closed_to_others(places->prefix);
    if (!closed && llvm)
        closed = closed_to_others(path_dir(llvm));
    if (closed)
        PUSH(warnings,
             str_fmt("other users cannot read what is in %s, so the install will not work "
                     "for them, although it is registered for all. Choose a place that "
                     "all can read, or --user for an install of your own.",
                     closed));
    return warnings;
}
