#include "base/proc.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/session.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LINE_LIMIT = 65536,      /* a longer line arrives in pieces */
    OUTPUT_LIMIT = 16 << 20, /* for each stream; what comes after is dropped */
    LINE_COST = 64,          /* counted for each line, so that very many short ones reach it too */
    AT_ONCE = 8,
    WAIT_MS = 100,
    LONGEST_TURN_S = 1, /* a longer one means that this process was stopped, or the machine slept */
};

struct stream {
    int fd;
    bool is_out;
    size_t used, spent;
    char buffer[LINE_LIMIT + 1];
};

struct child {
    const struct proc *proc;
    struct proc_result *result;
    struct guard guard;
    pid_t pid;
    int status;
    double ran_s; /* as far as this process was awake */
    double seen_at, stopped_at, ended_at;
    bool done;
    struct stream streams[2];
};

static char *const *terminated(strv list)
{
    return (char *const *)strv_concat(list, STRV(NULL)).items;
}

/* Returns 0 or an errno value. */
static int spawn(const struct proc *proc, const posix_spawn_file_actions_t *actions, short flags,
                 pid_t *pid)
{
    const strv env = proc->env.count ? proc->env : env_clean();
    const char *program = env_which(env, proc->argv.items[0]);
    if (!program)
        return ENOENT;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGDEF));
    const int failure =
        posix_spawn(pid, program, actions, &attributes, terminated(proc->argv), terminated(env));
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static void end_line(const struct proc *proc, struct stream *stream, struct proc_result *result)
{
    if (!stream->used)
        return;
    stream->buffer[stream->used] = '\0';
    stream->spent += stream->used + LINE_COST;
    stream->used = 0;
    if (stream->spent > OUTPUT_LIMIT)
        return;
    if (proc->on_line)
        proc->on_line(proc->context, stream->buffer);
    const char *line = str_dup(stream->buffer);
    PUSH(result->lines, line);
    strv *own = stream->is_out ? &result->out : &result->errors;
    PUSH(*own, line);
}

static void stream_read(const struct proc *proc, struct stream *stream, struct proc_result *result)
{
    char chunk[4096];
    const ssize_t got = read(stream->fd, chunk, sizeof(chunk));
    for (ssize_t i = 0; i < got; i++) {
        const bool ends = chunk[i] == '\n' || chunk[i] == '\r';
        if (!ends && chunk[i])
            stream->buffer[stream->used++] = chunk[i];
        if (ends || stream->used == LINE_LIMIT)
            end_line(proc, stream, result);
    }
    if (got == 0 || (got < 0 && errno != EINTR)) {
        close(stream->fd);
        stream->fd = -1;
    }
}

static void child_start(struct child *child)
{
    const struct proc *proc = child->proc;
    *child->result = (struct proc_result){.status = -1};
    child->guard = proc->guarded ? guard_start() : (struct guard){-1, -1};
    int out[2] = {-1, -1};
    int errors[2] = {-1, -1};
    int failure = pipe2(out, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0 ? 0 : errno;
    if (!failure) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
        if (proc->dir)
            posix_spawn_file_actions_addchdir_np(&actions, proc->dir);
        /* A new session: a child that opens the terminal fails instead of waiting for ever. */
        failure = spawn(proc, &actions, POSIX_SPAWN_SETSID, &child->pid);
        posix_spawn_file_actions_destroy(&actions);
    }
    guard_watch(&child->guard, child->pid);
    fd_close(&out[1]);
    fd_close(&errors[1]);
    child->streams[0].fd = out[0];
    child->streams[0].is_out = true;
    child->streams[1].fd = errors[0];
    child->seen_at = clock_seconds();
    child->done = failure;
    if (failure)
        child->result->outcome = str_fmt("could not be started (%s)", strerror(failure));
}

/* It is done when it has ended and its pipes are quiet. A daemon that it started may hold them
 * open for ever, so their end is not waited for. */
static void child_attend(struct child *child, const struct pollfd fds[2], bool polled)
{
    const struct proc *proc = child->proc;
    struct proc_result *result = child->result;
    for (int i = 0; i < 2; i++)
        if (fds[i].revents)
            stream_read(proc, &child->streams[i], result);
    const double now = clock_seconds();
    child->ran_s += MIN(now - child->seen_at, LONGEST_TURN_S);
    child->seen_at = now;
    if (child->ended_at > 0) {
        child->done =
            (polled && !fds[0].revents && !fds[1].revents) || now > child->ended_at + GRACE_S;
    } else if (waitpid(child->pid, &child->status, WNOHANG) == child->pid) {
        child->ended_at = now;
    } else if (child->stopped_at > 0) {
        if (now > child->stopped_at + GRACE_S)
            kill(-child->pid, SIGKILL);
        /* Not even SIGKILL ends a process that is stuck in a GPU's kernel driver. */
        child->done = now > child->stopped_at + 3 * GRACE_S;
    } else {
        if (proc->timeout_s && child->ran_s > proc->timeout_s)
            result->outcome = str_fmt("gave no answer in %d s", proc->timeout_s);
        else if (interrupt_pending() && !proc->must_finish)
            result->outcome = "was interrupted";
        if (result->outcome) {
            kill(-child->pid, SIGTERM);
            child->stopped_at = now;
        }
    }
}

/* False once all are done. */
static bool attend_all(struct child *children, size_t count)
{
    struct pollfd fds[2 * AT_ONCE];
    int wait_ms = WAIT_MS;
    bool running = false;
    for (size_t i = 0; i < count; i++) {
        const struct child *child = &children[i];
        for (size_t k = 0; k < 2; k++)
            fds[2 * i + k] = (struct pollfd){child->done ? -1 : child->streams[k].fd, POLLIN, 0};
        const bool closed = fds[2 * i].fd < 0 && fds[2 * i + 1].fd < 0;
        if (!child->done && child->ended_at > 0)
            wait_ms = 0;
        else if (!child->done && closed)
            wait_ms = MIN(wait_ms, 1);
        running = running || !child->done;
    }
    const int ready = running ? poll(fds, 2 * count, wait_ms) : -1;
    if (ready == 0 && wait_ms == WAIT_MS && children->proc->on_wait)
        children->proc->on_wait(children->proc->context);
    for (size_t i = 0; i < count; i++)
        if (!children[i].done)
            child_attend(&children[i], &fds[2 * i], ready >= 0);
    return running;
}

static void child_finish(struct child *child)
{
    struct proc_result *result = child->result;
    if (child->stopped_at > 0) {
        session_finish(child->pid, child->stopped_at + GRACE_S);
    } else if (!result->outcome && WIFEXITED(child->status)) {
        result->status = WEXITSTATUS(child->status);
        result->ok = result->status == 0;
        result->outcome = str_fmt("exited with status %d", result->status);
    } else if (!result->outcome) {
        result->outcome = str_fmt("crashed (%s)", strsignal(WTERMSIG(child->status)));
    }
    guard_dismiss(&child->guard);
    for (int i = 0; i < 2; i++) {
        end_line(child->proc, &child->streams[i], result);
        fd_close(&child->streams[i].fd);
    }
}

static volatile sig_atomic_t pause_asked;

static void on_pause(int number)
{
    pause_asked = 1;
}

/* Only the guarded: nothing would end another, if this process were killed in the pause. */
static void signal_guarded(const struct child *children, size_t count, int number)
{
    for (const struct child *child = children; child != children + count; child++)
        if (child->proc->guarded && !child->done && child->ended_at == 0)
            session_signal(child->pid, number);
}

/* Ctrl-Z does not reach their sessions, so it is passed on. */
static void attend_to_end(struct child *children, size_t count)
{
    const struct sigaction noting = {.sa_handler = on_pause, .sa_flags = SA_RESTART};
    struct sigaction usual;
    sigaction(SIGTSTP, &noting, &usual);
    for (bool running = true; running;) {
        running = attend_all(children, count);
        if (!pause_asked)
            continue;
        /* While the handler is still there: sudo may send the signal a second time. */
        signal_guarded(children, count, SIGSTOP);
        pause_asked = 0;
        const int resumptions = interrupt_resumptions();
        sigaction(SIGTSTP, &usual, NULL);
        if (resumptions == interrupt_resumptions())
            raise(SIGTSTP);
        sigaction(SIGTSTP, &noting, NULL);
        signal_guarded(children, count, SIGCONT);
    }
    sigaction(SIGTSTP, &usual, NULL);
}

void proc_run_all(const struct proc *procs, struct proc_result *results, size_t count)
{
    for (size_t first = 0; first < count; first += AT_ONCE) {
        struct child children[MIN(count - first, AT_ONCE)];
        memset(children, 0, sizeof(children));
        for (size_t i = 0; i < COUNT(children); i++) {
            children[i].proc = &procs[first + i];
            children[i].result = &results[first + i];
            child_start(&children[i]);
        }
        attend_to_end(children, COUNT(children));
        for (size_t i = 0; i < COUNT(children); i++)
            child_finish(&children[i]);
    }
}

struct proc_result proc_run(const struct proc *proc)
{
    struct proc_result result;
    proc_run_all(proc, &result, 1);
    return result;
}

const char *proc_output(strv argv)
{
    const struct proc_result result = proc_run(&(struct proc){.argv = argv, .timeout_s = 20});
    return result.ok ? str_trim(strv_join(result.out, "\n")) : NULL;
}

bool proc_start(strv argv, int socket, pid_t *pid, struct error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    const int failure = spawn(&(struct proc){.argv = argv, .env = env_current()}, &actions, 0, pid);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return !failure || FAIL_ERRNO(err, "start", argv.items[0]);
}

void proc_exec(strv argv, strv env)
{
    signal(SIGPIPE, SIG_DFL);
    execvpe(argv.items[0], terminated(argv), terminated(env));
}
