#include "apply/download.h"

#include "apply/gateway.h"
#include "base/env.h"
#include "base/fs.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    CONNECT_TIMEOUT_S = 30,
    STALL_S = 20,
    STALL_BYTES_PER_S = 100,
    /* It gives up after so many tries, or so long, without a new byte; and after so many in all. */
    FRUITLESS_TRIES = 5,
    FRUITLESS_S = 60,
    MOST_TRIES = 50,
    LONGEST_WAIT_S = 30,
};

/* One try. */
struct transfer {
    const struct download *request;
    int fd;
    long start, size; /* of the file */
    int write_error;
    CURLcode code;
    long status; /* the server's, or that of a proxy that refused a tunnel to it */
    curl_off_t retry_after_s;
    const char *reached; /* the address after any redirects */
    char problem[CURL_ERROR_SIZE];
};

static size_t on_data(char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    transfer->size += (long)count;
    if (transfer->size > transfer->request->limit)
        return 0;
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(transfer->fd, data + done, count - done);
        if (written < 0) {
            transfer->write_error = errno;
            return 0;
        }
        done += (size_t)written;
    }
    return count;
}

static int on_progress(void *context, curl_off_t total, curl_off_t done, curl_off_t to_send,
                       curl_off_t sent)
{
    const struct transfer *transfer = context;
    if (total > 0 && transfer->size > transfer->start)
        journal_emit(transfer->request->journal,
                     &(struct event){EVENT_PROGRESS, "bytes", transfer->size,
                                     transfer->start + MIN(total, transfer->request->limit)});
    return interrupt_pending();
}

static void perform(struct transfer *transfer)
{
    CURL *curl = curl_easy_init();
    transfer->code = CURLE_FAILED_INIT;
    if (!curl)
        return;
    const char *url = transfer->request->url;
    const bool secure = str_starts(url, "https:");
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "clsetup/" VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->problem);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
#if LIBCURL_VERSION_NUM >= 0x075500
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS,
                     (long)(CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP)));
#endif
    /* For a company's proxy. libcurl reads the proxy variables by itself, but not these. */
    if (gateway_authorities()) {
        const char *authorities = env_value(gateway_authorities());
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
        curl_easy_setopt(curl, CURLOPT_PROXY_CAINFO, authorities);
    }
    curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)transfer->start);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_BYTES_PER_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_S);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    transfer->code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_HTTP_CONNECTCODE, &transfer->status);
    if (transfer->status < 400)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &transfer->status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &transfer->retry_after_s);
    const char *reached = NULL;
    curl_easy_getinfo(curl, CURLINFO_EFFECTIVE_URL, &reached);
    transfer->reached = str_dup(reached ?: url);
    curl_easy_cleanup(curl);
}

static bool cannot_resume(const struct transfer *transfer)
{
    return transfer->start &&
           (transfer->code == CURLE_RANGE_ERROR || transfer->code == CURLE_BAD_DOWNLOAD_RESUME ||
            transfer->status == 416);
}

/* A host that cannot be reached at the first try is more likely wrong than away. */
static bool may_pass(const struct transfer *transfer, int tries)
{
    if (transfer->status >= 400)
        return transfer->status == 408 || transfer->status == 429 || transfer->status >= 500;
    switch (transfer->code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return tries > 1;
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

static const char *cause_of(const struct transfer *transfer)
{
    if (transfer->code == CURLE_UNSUPPORTED_PROTOCOL && transfer->status / 100 == 3)
        return "the server redirects to an address that is not HTTPS";
    const char *said = *transfer->problem ? transfer->problem : curl_easy_strerror(transfer->code);
    if (transfer->code == CURLE_OPERATION_TIMEDOUT)
        return str_fmt("it has stalled (%s)", said);
    return transfer->code == CURLE_PARTIAL_FILE ? str_fmt("it was cut off (%s)", said) : said;
}

static enum obstacle obstacle_of(const struct transfer *transfer)
{
    if (transfer->status == 401 || transfer->status == 407)
        return transfer->status == 401 ? OBSTACLE_SERVER_LOGIN : OBSTACLE_PROXY_LOGIN;
    switch (transfer->code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
        return OBSTACLE_PROXY_AWAY;
    case CURLE_PEER_FAILED_VERIFICATION:
        return OBSTACLE_CERTIFICATE;
    case CURLE_SSL_CACERT_BADFILE:
        return OBSTACLE_AUTHORITIES;
    default:
        return OBSTACLE_NONE;
    }
}

static bool give_up(const struct transfer *transfer, int tries, struct error *err)
{
    const struct download *request = transfer->request;
    const char *advice = gateway_advice(obstacle_of(transfer), transfer->reached);
    return FAIL(err, ERROR_FAILED,
                advice ? str_fmt("%s\n%s", advice, request->hint) : request->hint,
                "cannot download %s%s: %s", request->url,
                tries > 1 ? str_fmt(" in %d tries", tries) : "", cause_of(transfer));
}

/* Fails only where another try is of no use. */
static bool try_once(struct transfer *transfer, struct error *err)
{
    const struct download *request = transfer->request;
    transfer->start = transfer->size = lseek(transfer->fd, 0, SEEK_END);
    journal_say(request->journal, EVENT_OUTPUT, "GET %s", request->url);
    if (transfer->start)
        journal_say(request->journal, EVENT_NOTE, "going on from byte %ld", transfer->start);
    perform(transfer);
    errno = transfer->write_error;
    if (transfer->write_error)
        return FAIL_ERRNO(err, "write", request->path);
    const bool overlong = transfer->size > request->limit;
    if ((overlong || cannot_resume(transfer)) && ftruncate(transfer->fd, 0) != 0)
        return FAIL_ERRNO(err, "write", request->path);
    if (overlong)
        return FAIL(err, ERROR_FAILED, request->hint,
                    "%s is not the right file: it is larger than %ld bytes", request->url,
                    request->limit);
    return interrupt_check(err);
}

bool download(const struct download *request, struct error *err)
{
    AUTO_CLOSE const int fd = open(request->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    if (fd < 0)
        return FAIL_ERRNO(err, "write", request->path);
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return FAIL(err, ERROR_FAILED, request->hint, "libcurl cannot start");
    /* libcurl reads this one only in lower case. CURLOPT_PROXY would also hold for a redirect to
     * HTTPS. */
    const char *proxy = env_value("http_proxy") ?: env_value("HTTP_PROXY");
    if (proxy)
        setenv("http_proxy", proxy, 1);
    long furthest = lseek(fd, 0, SEEK_END);
    double advanced = clock_seconds();
    for (int tries = 1, fruitless = 0;; tries++) {
        struct transfer transfer = {.request = request, .fd = fd, .reached = request->url};
        if (!try_once(&transfer, err))
            return false;
        if (cannot_resume(&transfer)) {
            journal_say(request->journal, EVENT_NOTE, "the server cannot resume: starting again");
            continue;
        }
        if (transfer.code == CURLE_OK)
            return fsync(fd) == 0 || FAIL_ERRNO(err, "write", request->path);
        if (transfer.size > furthest) {
            furthest = transfer.size;
            advanced = clock_seconds();
            fruitless = 0;
        }
        if (!may_pass(&transfer, tries) || ++fruitless == FRUITLESS_TRIES || tries >= MOST_TRIES ||
            clock_seconds() > advanced + FRUITLESS_S)
            return give_up(&transfer, tries, err);
        const long wait_s = MIN(MAX(transfer.retry_after_s, 1L << (fruitless - 1)), LONGEST_WAIT_S);
        journal_say(request->journal, EVENT_NOTE, "%s: trying again in %ld s", cause_of(&transfer),
                    wait_s);
        if (!interrupt_sleep((double)wait_s, err))
            return false;
    }
}
