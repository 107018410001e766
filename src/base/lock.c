#include "base/lock.h"

#include "base/fs.h"
#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LOCK_WAIT_S = 5, /* a clsetup that was killed holds its locks until its children are gone */
    LOCK_MODE = 0600,
};

static const double POLL_S = 0.05;

static long client;

void lock_on_behalf(long pid)
{
    client = pid;
}

/* The number of the process that a lock's text names, or NULL. */
static const char *holder_in(const char *text)
{
    const strv found = str_match(text, "^clsetup +([0-9]+)\n$");
    return found.count ? found.items[1] : NULL;
}

bool lock_is_own(const char *dir)
{
    const char *path = path_join(dir, LOCK_NAME);
    struct stat info;
    if (lstat(path, &info) != 0)
        return true;
    if (info.st_mode != (S_IFREG | LOCK_MODE))
        return false;
    const char *text = fs_text(path);
    return !text || !*text || holder_in(text);
}

/* Fails with EWOULDBLOCK also where the last holder has removed the file. */
static bool try_lock(const char *dir)
{
    const int fd =
        open(path_join(dir, LOCK_NAME), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, LOCK_MODE);
    struct stat info;
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &info) == 0) {
        if (info.st_nlink) {
            /* Of one width, so that it covers the last. */
            if (lock_is_own(dir))
                dprintf(fd, "clsetup %10ld\n", client ?: (long)getpid());
            return true;
        }
        errno = EWOULDBLOCK;
    }
    fd_close(&fd);
    return false;
}

static bool refuse(const char *dir, struct error *err)
{
    const char *pid = holder_in(fs_text(path_join(dir, LOCK_NAME)));
    const strv state = str_match(pid ? fs_text(str_fmt("/proc/%s/stat", pid)) : NULL, ".*\\) (.) ");
    const char *hint = "Let it finish, then run the command again.";
    if (!state.count)
        return FAIL(err, ERROR_FAILED, hint, "another clsetup is working in %s", dir);
    if (str_eq(state.items[1], "T"))
        hint = str_fmt("It is paused, as by Ctrl-Z. Type 'fg' in its terminal, or end it with:\n"
                       "  kill %s; kill -CONT %s",
                       pid, pid);
    return FAIL(err, ERROR_FAILED, hint, "another clsetup is working in %s: process %s", dir, pid);
}

bool lock_take(const char *dir, struct error *err)
{
    const double deadline = clock_seconds() + LOCK_WAIT_S;
    while (fs_mkdirs(dir, err)) {
        if (try_lock(dir))
            return true;
        if (errno != EWOULDBLOCK)
            return FAIL_ERRNO(err, "lock", path_join(dir, LOCK_NAME));
        if (clock_seconds() > deadline)
            return refuse(dir, err);
        if (!interrupt_sleep(POLL_S, err))
            break;
    }
    return false;
}

int lock_turn(const char *dir, double seconds)
{
    const int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const double deadline = clock_seconds() + seconds;
    while (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           clock_seconds() < deadline && interrupt_sleep(POLL_S, &(struct error){0}))
        ;
    return fd;
}
