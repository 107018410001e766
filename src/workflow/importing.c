/* From --from and --sha256 to an archive that has been checked. */
#include "apply/apply.h"
#include "base/fs.h"
#include "base/typed.h"
#include "workflow/planning.h"

#include <sys/stat.h>

static bool check_options(const struct options *options, struct error *err)
{
    if (!options->from)
        return !options->sha256 || FAIL(err, ERROR_INPUT, NULL, "--sha256 needs --from");
    const struct {
        bool given;
        const char *name;
    } building[] = {{options->settings.count, "--set"},
                    {options->rebuild, "--rebuild"},
                    {options->mirror, "--mirror"},
                    {options->accepted.count, "--accept-failure"}};
    for (size_t i = 0; i < COUNT(building); i++)
        if (building[i].given)
            return FAIL(err, ERROR_INPUT, "Leave one of them out.",
                        "%s is for a build, and --from installs an archive as it is",
                        building[i].name);
    if (options->facts)
        return FAIL(err, ERROR_INPUT, "Run 'clsetup plan --from' on that machine.",
                    "--facts does not list the libraries that an archive needs");
    if (options->sha256 && !value_check(VALUE_SHA256, options->sha256, err))
        return FAIL(err, ERROR_INPUT, err->hint, "--sha256: %s", err->message);
    if (!typed_is_url(options->from))
        return true;
    if (!value_check(VALUE_URL, options->from, err))
        return FAIL(err, ERROR_INPUT, err->hint, "--from needs a file or a URL");
    return options->sha256 ||
           FAIL(err, ERROR_INPUT,
                "Add --sha256 with the checksum that 'clsetup export' printed, from someone whom "
                "you trust.",
                "an archive from a URL needs --sha256, as every OpenCL program will load its code");
}

/* It comes before the plan, which is made from what it holds. */
static bool download(const struct context *context, const struct planning *planning,
                     const char *sha256, const char **path, struct error *err)
{
    const struct source source = {
        .url = context->options.from,
        .file = str_fmt("archive-%.16s.tar.gz", sha256),
        .sha256 = sha256,
        .bytes = ARCHIVE_LIMIT,
    };
    *path = path_join(context->places.cache, source.file);
    if (context->options.offline)
        return fs_exists(*path) ||
               FAIL(err, ERROR_UNFIT, "Download it another way, and give --from that file.",
                    "%s is not in the cache, and --offline downloads nothing", source.url);
    struct plan plan = {0};
    PUSH(plan.steps, {.kind = STEP_FETCH, .summary = "Fetch the archive", .source = source});
    struct run run = {.plan = &plan, .request = &planning->request, .journal = &context->journal};
    if (apply_steps(&run, plan.steps, err))
        return true;
    err->hint = str_fmt("%s\nAlso check the address, and that --sha256 is that archive's.",
                        err->hint ?: "");
    return false;
}

/* Whoever made that folder would have code of their own in every user's OpenCL programs. */
static bool check_folders(const struct import *import, struct error *err)
{
    FOR_EACH (folder, import->manifest.needs.library_folders) {
        struct stat above;
        if (!fs_exists(*folder) && stat(fs_nearest(*folder), &above) == 0 &&
            above.st_mode & S_IWOTH)
            return FAIL(
                err, ERROR_UNFIT,
                "Export a build with the distro's own LLVM. Or build here: leave out --from.",
                "%s is refused: it loads libraries from %s, a folder that any user of this "
                "machine could make",
                import->receipt.origin.from, *folder);
    }
    return true;
}

bool importing_open(const struct context *context, struct planning *planning, struct error *err)
{
    const struct options *options = &context->options;
    if (!check_options(options, err))
        return false;
    if (!options->from)
        return true;
    const char *sha256 = options->sha256 ? str_lower(options->sha256) : NULL;
    const char *path = options->from;
    struct import *import = NEW(struct import);
    if ((typed_is_url(path) && !download(context, planning, sha256, &path, err)) ||
        !import_open(path, sha256, import, err))
        return false;
    import->receipt.origin.from = options->from;
    planning->request.import = import;
    return options->sysroot || check_folders(import, err);
}
