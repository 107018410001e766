#include "apply/steps.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/sha256.h"

#include <curl/curl.h>
#include <errno.h>
#include <unistd.h>

enum {
    CONNECT_TIMEOUT_S = 30,
    STALL_S = 60,
    SIZE_LIMIT = 1 << 30, /* where the recipe gives no size */
};

struct download {
    const struct journal *journal;
    FILE *file;
    long bytes, limit;
    int write_error;
};

static size_t on_data(char *data, size_t size, size_t count, void *context)
{
    struct download *download = context;
    download->bytes += (long)count;
    if (download->bytes > download->limit)
        return 0;
    const size_t written = fwrite(data, size, count, download->file);
    download->write_error = written == count ? 0 : errno;
    return written;
}

static int on_progress(void *context, curl_off_t total, curl_off_t done, curl_off_t to_send,
                       curl_off_t sent)
{
    const struct download *download = context;
    if (total > 0)
        journal_emit(download->journal, &(struct event){EVENT_PROGRESS, "bytes", done, total});
    return interrupt_pending();
}

static CURLcode transfer(const char *url, struct download *download, char *problem)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return CURLE_FAILED_INIT;
    const bool secure = str_starts(url, "https:");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "clsetup/" VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, problem);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
#if LIBCURL_VERSION_NUM >= 0x075500
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS,
                     (long)(CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP)));
#endif
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_S);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return code;
}

static bool download_to(const struct run *run, const struct source *source, const char *url,
                        const char *path, const char *hint, struct error *err)
{
    struct download download = {
        .journal = run->journal,
        .file = fopen(path, "we"),
        .limit = source->bytes ?: SIZE_LIMIT,
    };
    if (!download.file)
        return FAIL_ERRNO(err, "write", path);
    journal_say(run->journal, EVENT_OUTPUT, "GET %s", url);
    char problem[CURL_ERROR_SIZE] = "";
    const CURLcode code = transfer(url, &download, problem);
    if (fclose(download.file) != 0 || download.write_error) {
        errno = download.write_error ?: errno;
        return FAIL_ERRNO(err, "write", path);
    }
    if (download.bytes > download.limit)
        return FAIL(err, ERROR_FAILED, hint,
                    "%s is not the right file: it is larger than %ld bytes", url, download.limit);
    return interrupt_check(err) &&
           (code == CURLE_OK || FAIL(err, ERROR_FAILED, hint, "cannot download %s: %s", url,
                                     *problem ? problem : curl_easy_strerror(code)));
}

/* Downloads in `scratch`, and moves only the right file to `path`. */
static bool fetch(const struct run *run, const struct source *source, const char *scratch,
                  const char *path, struct error *err)
{
    const char *hint = str_fmt("Check the network and any proxy, and try again. Or get %s another "
                               "way, and save it as %s.",
                               source->url, path);
    const char *url = plan_source_url(source, run->request->mirror);
    if (run->request->offline || (!url && !source->debian_file))
        return FAIL(err, ERROR_FAILED, hint, "%s is no longer in the cache", source->file);
    const char *draft = path_join(scratch, url ? source->file : source->debian_file);
    if (!fs_fresh_dir(scratch, err) ||
        !(url ? download_to(run, source, url, draft, hint, err)
              : source_fetch_debian(source, scratch, run->journal, err)))
        return false;
    const char *sha256 = sha256_file(draft);
    if (!str_eq(sha256, source->sha256)) {
        err->details = STRV(str_fmt("expected %s", source->sha256),
                            str_fmt("received %s", sha256 ?: "no such file"));
        return FAIL(err, ERROR_FAILED, hint, "%s from %s has the wrong SHA-256 checksum",
                    source->file, url ?: "Debian's mirror");
    }
    return fs_rename(draft, path, err);
}

bool step_fetch(struct run *run, const struct step *step, struct error *err)
{
    const char *cache = run->request->places.cache;
    const char *path = path_join(cache, step->source.file);
    if (str_eq(sha256_file(path), step->source.sha256))
        return true;
    const char *scratch = str_fmt("%s/.download-%d", cache, (int)getpid());
    const bool ok = fetch(run, &step->source, scratch, path, err);
    fs_remove(scratch, &(struct error){0});
    return ok;
}
