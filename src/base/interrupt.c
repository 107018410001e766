#include "base/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <time.h>

static volatile sig_atomic_t interrupted, resumptions;
static int watched = -1;

static void on_signal(int number)
{
    interrupted = 1;
}

static void on_resumption(int number)
{
    resumptions++;
}

void interrupt_catch(void)
{
    const struct sigaction action = {.sa_handler = on_signal};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup a closed terminal must not end the run. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = on_resumption, .sa_flags = SA_RESTART},
              NULL);
}

void interrupt_watch(int fd)
{
    watched = fd;
}

int interrupt_resumptions(void)
{
    return resumptions;
}

bool interrupt_pending(void)
{
    if (watched >= 0 && poll(&(struct pollfd){watched, POLLIN, 0}, 1, 0) > 0)
        interrupted = 1;
    return interrupted;
}

bool interrupt_check(struct error *err)
{
    if (!interrupt_pending())
        return true;
    err->details = (strv){0};
    return FAIL(err, ERROR_FAILED, "Run the same command again to go on.", "interrupted");
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

bool interrupt_sleep(double seconds, struct error *err)
{
    const double end = clock_seconds() + seconds;
    while (!interrupt_pending() && clock_seconds() < end)
        poll(NULL, 0, 10);
    return interrupt_check(err);
}
