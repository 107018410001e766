#include "apply/helper.h"

#include "apply/operations.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void send_line(int fd, const json_t *message)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before); /* a signal must not cut a message in two */
    dprintf(fd, "%s\n", json_dumps(message, JSON_COMPACT));
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* NULL at the end. Ctrl-C does not end the wait: what the helper has begun, it finishes. It is only
 * passed on to `peer`, as an empty line, because the helper is out of the terminal's reach. */
static json_t *receive_line(FILE *stream, int peer)
{
    const char *text = "";
    while (!str_ends(text, "\n") && !feof(stream)) {
        if (peer >= 0 && interrupt_pending())
            send(peer, "\n", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
        char *part = NULL;
        size_t size = 0;
        errno = 0;
        const ssize_t got = getline(&part, &size, stream);
        const bool broken = ferror(stream) && errno != EINTR;
        if (got > 0 && (*text || *part != '\n'))
            text = str_fmt("%s%s", text, part);
        free(part);
        if (broken)
            return NULL;
        if (ferror(stream))
            clearerr(stream);
    }
    return json_loads(text, 0, NULL);
}

static void reap(struct helper *helper)
{
    if (helper->pid > 0)
        TEMP_FAILURE_RETRY(waitpid(helper->pid, NULL, 0));
    helper->pid = 0;
}

bool helper_start(struct helper *helper, struct error *err)
{
    const char *hint = "Run it as root or as a user who may use sudo. Or add --user, which needs "
                       "no root once the packages are there.";
    strv argv = STRV(fs_readlink("/proc/self/exe") ?: "clsetup", HELPER_COMMAND);
    if (geteuid() != 0) {
        if (!env_which(env_current(), "sudo"))
            return FAIL(err, ERROR_UNFIT, hint, "this install needs root, and there is no sudo");
        argv = strv_concat(STRV("sudo", "--"), argv);
    }
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL_ERRNO(err, "start", "the root helper");
    const bool started = proc_start(argv, ends[1], &helper->pid, err);
    close(ends[1]);
    helper->socket = ends[0];
    helper->replies = fdopen(ends[0], "r");
    const json_t *greeting = started ? receive_line(helper->replies, -1) : NULL;
    /* sudo gives the terminal back as it ends. */
    if (json_is_true(json_object_get(greeting, "detached")))
        reap(helper);
    if (greeting)
        return true;
    helper_stop(helper);
    return started && interrupt_check(err) &&
           FAIL(err, ERROR_FAILED, hint, "sudo did not give root, so nothing was changed");
}

bool helper_call(const struct helper *helper, const json_t *request, const struct journal *journal,
                 json_t **reply, struct error *err)
{
    json_t *unused = NULL;
    reply = reply ?: &unused;
    if (!helper->replies)
        return operation_run(request, journal, reply, err);
    send_line(helper->socket, request);
    for (json_t *message; (message = receive_line(helper->replies, helper->socket));) {
        const json_int_t kind = json_integer_value(json_object_get(message, "kind"));
        if (json_text_at(message, "event")) {
            journal_say(journal, (enum event_kind)kind, "%s", json_text_at(message, "event"));
        } else if (json_text_at(message, "error")) {
            err->details = json_texts_at(message, "details");
            err->output = json_texts_at(message, "output");
            return FAIL(err, (enum error_kind)kind, json_text_at(message, "hint"), "%s",
                        json_text_at(message, "error"));
        } else {
            *reply = json_object_get(message, "reply");
            return true;
        }
    }
    return FAIL(err, ERROR_FAILED, "Run the same command again.", "the root helper has stopped");
}

void helper_stop(struct helper *helper)
{
    if (helper->replies) {
        shutdown(helper->socket, SHUT_WR);
        while (receive_line(helper->replies, -1))
            ;
        fclose(helper->replies);
    }
    reap(helper);
    *helper = (struct helper){0};
}

static void forward_event(void *context, const struct event *event)
{
    if (event->kind != EVENT_PROGRESS)
        send_line(STDOUT_FILENO,
                  json_pack("{s:i, s:o}", "kind", event->kind, "event", json_of_text(event->text)));
}

/* Lets sudo end. While it runs, it keeps the helper on a terminal of its own: Ctrl-Z would stop it
 * there for good, and after 'fg' sudo would take the keys. A sudo that logs all input must stay, as
 * it stands between with pipes. */
static bool detach(void)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        signal(SIGTSTP, SIG_IGN);
        return false;
    }
    const sighandler_t usual = signal(SIGHUP, SIG_IGN);
    const bool detached = daemon(false, true) == 0;
    signal(SIGHUP, usual);
    return detached;
}

int helper_serve(void)
{
    const bool detached = detach();
    interrupt_catch();
    interrupt_watch(STDIN_FILENO);
    const struct journal journal = {.observe = forward_event};
    send_line(STDOUT_FILENO, json_pack("{s:b}", "detached", detached));
    for (const json_t *request; (request = receive_line(stdin, -1));) {
        struct error err = {0};
        json_t *reply = NULL;
        if (operation_run(request, &journal, &reply, &err))
            send_line(STDOUT_FILENO, json_pack("{s:o?}", "reply", reply));
        else
            send_line(STDOUT_FILENO,
                      json_pack("{s:i, s:o, s:o, s:o, s:o}", "kind", err.kind, "error",
                                json_of_text(err.message), "hint", json_of_text(err.hint),
                                "details", json_of_texts(err.details), "output",
                                json_of_texts(err.output)));
    }
    return 0;
}
