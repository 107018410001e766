#include "base/session.h"

#include "base/fs.h"
#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void session_signal(pid_t session, int number)
{
    kill(-session, number);
    const strv processes = fs_list("/proc", "[0-9]*");
    FOR_EACH (name, processes) {
        long pid = 0;
        if (str_to_long(*name, &pid) && getsid((pid_t)pid) == session)
            kill((pid_t)pid, number);
    }
}

/* Ninja and CTest have children in groups of their own, and need time to stop those. */
void session_finish(pid_t session, double deadline)
{
    while (kill(-session, 0) == 0 && clock_seconds() < deadline)
        poll(NULL, 0, 20);
    session_signal(session, SIGKILL);
}

static _Noreturn void guard_serve(int socket)
{
    setsid();
    pid_t session = 0;
    /* The socket ends when the other process does. */
    while (TEMP_FAILURE_RETRY(read(socket, &session, sizeof(session))) > 0)
        ;
    if (session > 0 && kill(-session, SIGTERM) == 0)
        session_finish(session, clock_seconds() + GRACE_S);
    _exit(0);
}

struct guard guard_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct guard){-1, -1};
    const pid_t pid = fork();
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0)
        guard_serve(ends[1]);
    return (struct guard){pid, ends[0]};
}

void guard_watch(const struct guard *guard, pid_t session)
{
    send(guard->socket, &session, sizeof(session), MSG_NOSIGNAL);
}

void guard_dismiss(const struct guard *guard)
{
    if (guard->pid > 0) {
        kill(guard->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(guard->pid, NULL, 0));
    }
    fd_close(&guard->socket);
}

/* Without the arena, as it is called for hours. */
static bool has_hangup_pending(const char *status_path)
{
    static const char FIELD[] = "\nShdPnd:";
    char status[4096] = "";
    AUTO_CLOSE const int fd = open(status_path, O_RDONLY | O_CLOEXEC);
    const char *field = read(fd, status, sizeof(status) - 1) > 0 ? strstr(status, FIELD) : NULL;
    return field && strtoull(field + strlen(FIELD), NULL, 16) & 1 << (SIGHUP - 1);
}

void waker_start(void)
{
    const pid_t sleeper = getpid();
    const char *status_path = str_fmt("/proc/%d/status", (int)sleeper);
    if (fork() != 0)
        return;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (; getppid() == sleeper; sleep(1))
        if (has_hangup_pending(status_path))
            kill(sleeper, SIGCONT);
    _exit(0);
}
