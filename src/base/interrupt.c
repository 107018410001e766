#include "base/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <time.h>

static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
    interrupted = 1;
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
}

bool interrupt_pending(void)
{
    return interrupted;
}

bool interrupt_check(struct error *err)
{
    if (!interrupted)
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
    while (!interrupted && clock_seconds() < end)
        poll(NULL, 0, 10);
    return interrupt_check(err);
}
