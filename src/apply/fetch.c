/* Getting a file with the right checksum into the cache. */
#include "apply/download.h"
#include "apply/steps.h"
#include "base/fs.h"
#include "base/lock.h"
#include "base/sha256.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SIZE_LIMIT = 1 << 30, /* where the recipe gives no size */
};

static long size_of(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? info.st_size : 0;
}

static bool is_web_page(const char *path)
{
    char start[256] = "";
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && read(fd, start, sizeof(start) - 1) > 0 &&
           str_match(str_lower(start), "<(!doctype html|html|head|body)").count;
}

/* Removes a draft that is not the file. */
static bool check_draft(const struct source *source, const struct download *request,
                        struct error *err)
{
    const char *sha256 = sha256_file(request->path);
    if (!sha256)
        return FAIL_ERRNO(err, "read", request->path);
    if (str_eq(sha256, source->sha256))
        return true;
    err->details = STRV(str_fmt("expected %s", source->sha256), str_fmt("received %s", sha256));
    error_set(err, ERROR_FAILED, request->hint, "%s from %s has the wrong SHA-256 checksum%s",
              source->file, request->url ?: "Debian's mirror",
              is_web_page(request->path)
                  ? ": it is an HTML page, as a proxy or a Wi-Fi sign-in would send"
                  : "");
    fs_remove(request->path, &(struct error){0});
    return false;
}

static bool download_checked(const struct source *source, const struct download *request,
                             struct error *err)
{
    /* What an earlier run has left may be whole, or may be of some other file. */
    if (size_of(request->path)) {
        if (str_eq(sha256_file(request->path), source->sha256))
            return fs_sync(request->path, err);
        if (!download(request, err))
            return false;
        if (check_draft(source, request, &(struct error){0}))
            return true;
    }
    return download(request, err) && check_draft(source, request, err);
}

bool step_fetch(struct run *run, const struct step *step, struct error *err)
{
    const struct source *source = &step->source;
    const char *cache = run->request->places.cache;
    const char *path = path_join(cache, source->file);
    if (str_eq(sha256_file(path), source->sha256))
        return true;
    const char *url = plan_source_url(source, run->request->mirror);
    const char *hint = str_fmt("Check the network and any proxy, and try again. Or get %s another "
                               "way, and save it as %s.",
                               source->url, path);
    if (!step->from && (run->request->offline || (!url && !source->debian_file)))
        return FAIL(err, ERROR_FAILED, hint, "%s is no longer in the cache", source->file);
    const char *scratch = str_fmt("%s/.download-%s", cache, source->file);
    const struct download request = {
        .url = url,
        .path = path_join(scratch, url || step->from ? "part" : source->debian_file),
        .limit = source->bytes ?: SIZE_LIMIT,
        .hint = hint,
        .journal = run->journal,
    };
    if (!lock_take(scratch, err))
        return false;
    bool ok = false;
    if (step->from)
        ok = fs_copy(step->from, request.path, err) && check_draft(source, &request, err);
    else if (url)
        ok = download_checked(source, &request, err);
    else
        ok = source_fetch_debian(source, scratch, run->journal, err) &&
             check_draft(source, &request, err) && fs_sync(request.path, err);
    ok = ok && fs_rename(request.path, path, err);
    /* The start of a download stays, for the next run to go on from. */
    if (!url || !size_of(request.path))
        fs_remove(scratch, &(struct error){0});
    return ok;
}
