/* One lock guards all that is here. It is let go for each call that can take long, and whoever does
 * so holds a reference to the job in hand. */
#include "pocl-queue.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

/* From PoCL's pocl_timing.h. */
uint64_t pocl_gettimemono_ns(void);

enum {
    /* How often the keeper looks at a busy GPU. */
    TICK_NS = 500 * 1000,
    /* It goes on for a while after the last command, as waking it would cost more than a launch. */
    IDLE_TICKS = 200,
    /* Each such job has its end recorded, so that a thread that waits can conclude up to there
     * while the GPU is at the rest. */
    MILESTONE = 32,
    /* A stream is attended once threads have waited for it this long, with no longer pause. */
    ATTENDANCE_NS = 8 * TICK_NS,
    PAUSE_NS = 2 * TICK_NS,
    /* How often the keeper looks at it then. */
    SLOW_TICK_NS = 16 * TICK_NS,
    SECOND_NS = 1000 * 1000 * 1000,
};

enum state {
    HELD,
    ISSUED,
    CONCLUDING,
    DONE,
};

/* `later` comes after `earlier`, and holds a reference to it. */
struct order {
    struct pocl_cuda_job *earlier, *later;
    struct order *next_of_later, *next_of_earlier;
};

struct pocl_cuda_job {
    unsigned references;
    enum state state;
    void *command;
    struct pocl_cuda_stream *stream;
    enum pocl_cuda_watch watch;
    struct pocl_cuda_outcome outcome;
    /* What holds it back: other jobs, outside events, and not being submitted. */
    unsigned holds, outside_holds;
    struct order *after, *holding;
    /* Its place among the stream's jobs, as they were submitted and as they were issued. */
    uint64_t submitted, number;
    /* `end` is recorded only when someone needs it, so it can lie later in the stream. */
    CUevent end;
    /* A timed job has these before it joins the line, where any later `end` can conclude it. */
    CUevent start, stop;
    TAILQ_ENTRY(pocl_cuda_job) in_open, in_line;
};

TAILQ_HEAD(jobs, pocl_cuda_job);

struct pocl_cuda_stream {
    unsigned references;
    struct pocl_cuda_gpu *gpu;
    CUstream handle;
    struct jobs open, line; /* all that are not done; those that are issued */
    uint64_t submitted, issued, reached;
    uint64_t last_watched, issued_at_tick;
    uint64_t first_wait, last_wait, last_tick; /* times */
    /* One thread at a time concludes its jobs, and so in order. A callback can nest. */
    pthread_t concluder;
    unsigned concluding;
    TAILQ_ENTRY(pocl_cuda_stream) in_busy;
};

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
/* Jobs that nothing holds any more, and streams that have a line. */
static struct jobs ready = TAILQ_HEAD_INITIALIZER(ready);
static TAILQ_HEAD(, pocl_cuda_stream) busy = TAILQ_HEAD_INITIALIZER(busy);
static unsigned busy_count;

static struct {
    pthread_t thread;
    pid_t process; /* 0 before it starts */
    pthread_cond_t call;
    unsigned idle_ticks;
    bool dismissed;
} keeper = {.call = PTHREAD_COND_INITIALIZER};

static void drop_stream(struct pocl_cuda_stream *stream)
{
    if (!stream || --stream->references)
        return;
    cuStreamDestroy(stream->handle);
    free(stream);
}

static void destroy_event(CUevent event)
{
    if (event)
        cuEventDestroy(event);
}

static struct pocl_cuda_job *keep(struct pocl_cuda_job *job)
{
    job->references++;
    return job;
}

static void drop(struct pocl_cuda_job *job)
{
    if (--job->references)
        return;
    destroy_event(job->start);
    destroy_event(job->stop);
    destroy_event(job->end);
    drop_stream(job->stream);
    free(job);
}

static bool is_reached(const struct pocl_cuda_job *job)
{
    return job->state != HELD && job->number <= job->stream->reached;
}

static bool is_own_turn(const struct pocl_cuda_stream *stream)
{
    return !stream->concluding || pthread_equal(stream->concluder, pthread_self());
}

/* A callback that waits must not wait for its own end. */
static bool is_over(const struct pocl_cuda_job *job)
{
    return job->state == DONE || (job->state == CONCLUDING && is_own_turn(job->stream));
}

/* Those that follow a failed job are held until PoCL has heard of it. */
static bool holds_others(const struct pocl_cuda_job *job)
{
    const bool failed = !job->outcome.accepted || job->outcome.error;
    return job->state == HELD || (failed && !is_over(job));
}

static void lift(struct pocl_cuda_job *job, unsigned holds)
{
    job->holds -= holds;
    if (!holds || job->holds)
        return;
    TAILQ_INSERT_TAIL(&ready, job, in_line);
    pthread_cond_broadcast(&keeper.call);
}

static void let_others_pass(struct pocl_cuda_job *job)
{
    for (; job->holding; job->holding = job->holding->next_of_earlier)
        lift(job->holding->later, 1);
}

/* The GPU is past the job. With an error, nothing is known of the jobs up to it, so they fail. */
static void reach(struct pocl_cuda_job *job, CUresult error)
{
    struct pocl_cuda_stream *stream = job->stream;
    if (error) {
        /* The program is about to get its memory back. */
        pthread_mutex_unlock(&lock);
        cuStreamSynchronize(stream->handle);
        pthread_mutex_lock(&lock);
    }
    if (is_reached(job))
        return;
    for (struct pocl_cuda_job *each = job; error && each && !is_reached(each);
         each = TAILQ_PREV(each, jobs, in_line))
        each->outcome.error = each->outcome.error ?: error;
    stream->reached = job->number;
}

static CUresult record(const struct pocl_cuda_job *job, unsigned flags, CUevent *event)
{
    CUevent made = NULL;
    const CUresult error = cuCtxSetCurrent(job->stream->gpu->context)
                               ?: cuEventCreate(&made, flags)
                               ?: cuEventRecord(made, job->stream->handle);
    if (error)
        destroy_event(made);
    else
        *event = made;
    return error;
}

/* Afterwards an issued job has its `end`, or is reached. */
static void mark(struct pocl_cuda_job *job)
{
    if (job->end || is_reached(job))
        return;
    CUevent end = NULL;
    pthread_mutex_unlock(&lock);
    const CUresult error = record(job, CU_EVENT_DISABLE_TIMING, &end);
    pthread_mutex_lock(&lock);
    if (error)
        reach(job, error);
    else if (job->end)
        cuEventDestroy(end);
    else
        job->end = end;
}

/* False if the GPU has not come to the job's end. */
static bool look_for_end(struct pocl_cuda_job *job, bool waits)
{
    mark(job);
    if (is_reached(job))
        return true;
    pthread_mutex_unlock(&lock);
    CUresult error = cuCtxSetCurrent(job->stream->gpu->context);
    if (!error && !waits)
        error = cuEventQuery(job->end);
    /* Only this brings out what kernels have printed. */
    if (!error)
        error = cuEventSynchronize(job->end);
    pthread_mutex_lock(&lock);
    if (error != CUDA_ERROR_NOT_READY)
        reach(job, error);
    return error != CUDA_ERROR_NOT_READY;
}

static CUresult wait_for_other_streams(const struct pocl_cuda_job *job)
{
    CUresult error = CUDA_SUCCESS;
    for (const struct order *order = job->after; order && !error; order = order->next_of_later) {
        struct pocl_cuda_job *earlier = order->earlier;
        if (earlier->stream == job->stream)
            continue;
        mark(earlier);
        if (!is_reached(earlier))
            error = cuCtxSetCurrent(job->stream->gpu->context)
                        ?: cuStreamWaitEvent(job->stream->handle, earlier->end, 0);
    }
    return error;
}

static void join_line(struct pocl_cuda_job *job)
{
    struct pocl_cuda_stream *stream = job->stream;
    if (TAILQ_EMPTY(&stream->line)) {
        TAILQ_INSERT_TAIL(&busy, stream, in_busy);
        busy_count++;
    }
    TAILQ_INSERT_TAIL(&stream->line, job, in_line);
    job->number = ++stream->issued;
    job->state = ISSUED;
    if (job->watch != POCL_CUDA_UNWATCHED)
        stream->last_watched = job->number;
    if (keeper.idle_ticks > IDLE_TICKS)
        pthread_cond_signal(&keeper.call);
    keeper.idle_ticks = 0;
    pthread_cond_broadcast(&progress);
}

static void issue(struct pocl_cuda_job *job)
{
    CUresult error = wait_for_other_streams(keep(job));
    pthread_mutex_unlock(&lock);
    const bool accepted = pocl_cuda_accept(job->command);
    if (accepted && !error && job->watch == POCL_CUDA_TIMED) {
        job->outcome.start = pocl_gettimemono_ns();
        error = record(job, CU_EVENT_DEFAULT, &job->start);
    }
    if (accepted && !error)
        error = cuCtxSetCurrent(job->stream->gpu->context)
                    ?: pocl_cuda_issue(job->command, job->stream->handle);
    if (job->start && !error)
        error = record(job, CU_EVENT_DEFAULT, &job->stop);
    pthread_mutex_lock(&lock);
    job->outcome.accepted = accepted;
    job->outcome.error = error;
    join_line(job);
    if (job->watch != POCL_CUDA_UNWATCHED || job->number % MILESTONE == 0)
        mark(job);
    if (!holds_others(job))
        let_others_pass(job);
    drop(job);
}

static bool issue_one_that_is_ready(void)
{
    struct pocl_cuda_job *job = TAILQ_FIRST(&ready);
    if (!job)
        return false;
    TAILQ_REMOVE(&ready, job, in_line);
    issue(job);
    return true;
}

static CUresult measure(CUevent from, CUevent to, int64_t *nanoseconds)
{
    float milliseconds = 0;
    const CUresult error = cuEventElapsedTime(&milliseconds, from, to);
    *nanoseconds = (int64_t)(milliseconds * 1e6);
    return error;
}

/* The GPU's clock drifts from the host's, and CUDA gives a span as a float. So each job is timed
 * from the one before it, and kept within what the host has seen. */
static CUresult find_times(struct pocl_cuda_job *job)
{
    struct pocl_cuda_gpu *gpu = job->stream->gpu;
    int64_t length = 0;
    int64_t gap = 0;
    const CUresult error = cuCtxSetCurrent(gpu->context)
                               ?: measure(job->start, job->stop, &length)
                               ?: measure(gpu->anchor ?: job->start, job->start, &gap);
    if (error)
        return error;
    uint64_t earliest = job->outcome.start;
    for (const struct order *order = job->after; order; order = order->next_of_later)
        if (order->earlier->outcome.end > earliest)
            earliest = order->earlier->outcome.end;
    const uint64_t latest = pocl_gettimemono_ns() - length;
    uint64_t start = gpu->anchor_time + gap < latest ? gpu->anchor_time + gap : latest;
    start = start > earliest ? start : earliest;
    job->outcome.start = gpu->anchor_time = start;
    job->outcome.end = start + length;
    destroy_event(gpu->anchor);
    gpu->anchor = job->start;
    job->start = NULL;
    return CUDA_SUCCESS;
}

/* A job that must be concluded before this one. */
static struct pocl_cuda_job *still_before(const struct pocl_cuda_job *job)
{
    for (const struct order *order = job->after; order; order = order->next_of_later)
        if (!is_over(order->earlier))
            return order->earlier;
    return NULL;
}

/* It is the first of its line. */
static void conclude(struct pocl_cuda_job *job)
{
    struct pocl_cuda_stream *stream = job->stream;
    TAILQ_REMOVE(&stream->line, job, in_line);
    if (TAILQ_EMPTY(&stream->line)) {
        TAILQ_REMOVE(&busy, stream, in_busy);
        busy_count--;
    }
    if (job->start && !job->outcome.error)
        job->outcome.error = find_times(job);
    job->state = CONCLUDING;
    stream->concluder = pthread_self();
    stream->concluding++;
    pthread_mutex_unlock(&lock);
    pocl_cuda_conclude(job->command, &job->outcome);
    pthread_mutex_lock(&lock);
    stream->concluding--;
    job->state = DONE;
    TAILQ_REMOVE(&stream->open, job, in_open);
    let_others_pass(job);
    while (job->after) {
        struct order *order = job->after;
        job->after = order->next_of_later;
        drop(order->earlier);
        free(order);
    }
    drop(job);
    pthread_cond_broadcast(&progress);
}

static struct pocl_cuda_job *next_to_conclude(const struct pocl_cuda_stream *stream)
{
    struct pocl_cuda_job *job = TAILQ_FIRST(&stream->line);
    return job && is_reached(job) && !stream->concluding && !still_before(job) ? job : NULL;
}

/* Asks the GPU about the next end that is recorded, or else the last. One must be unreached. */
static bool see_further(const struct pocl_cuda_stream *stream)
{
    struct pocl_cuda_job *job = TAILQ_FIRST(&stream->line);
    while ((is_reached(job) || !job->end) && TAILQ_NEXT(job, in_line))
        job = TAILQ_NEXT(job, in_line);
    const bool ended = look_for_end(keep(job), false);
    drop(job);
    return ended;
}

static void note_wait(struct pocl_cuda_stream *stream)
{
    const uint64_t now = pocl_gettimemono_ns();
    if (now - stream->last_wait > PAUSE_NS)
        stream->first_wait = now;
    stream->last_wait = now;
}

/* A thread that keeps waiting concludes the jobs itself, and the keeper would only be in its way at
 * the driver's lock. */
static bool is_attended(const struct pocl_cuda_stream *stream, uint64_t now)
{
    return now - stream->last_wait <= PAUSE_NS &&
           stream->last_wait - stream->first_wait >= ATTENDANCE_NS;
}

/* Concludes what the GPU has done of a stream. True if there was any. What nobody watches is left
 * to a thread that keeps submitting, which would lose more by meeting this one at PoCL's locks. */
static bool tend(struct pocl_cuda_stream *stream)
{
    const uint64_t now = pocl_gettimemono_ns();
    if (is_attended(stream, now) && now - stream->last_tick < SLOW_TICK_NS)
        return false;
    stream->last_tick = now;
    const uint64_t last = stream->issued;
    const bool fed = last != stream->issued_at_tick;
    bool any = false;
    stream->issued_at_tick = last;
    stream->references++;
    for (bool moved = true; moved;) {
        moved = stream->reached < last && see_further(stream);
        for (struct pocl_cuda_job *job;
             (job = next_to_conclude(stream)) && (!fed || job->number <= stream->last_watched);) {
            conclude(job);
            any = true;
        }
    }
    drop_stream(stream);
    return any;
}

/* Each in turn. */
static struct pocl_cuda_stream *next_busy_stream(void)
{
    struct pocl_cuda_stream *stream = TAILQ_FIRST(&busy);
    TAILQ_REMOVE(&busy, stream, in_busy);
    TAILQ_INSERT_TAIL(&busy, stream, in_busy);
    return stream;
}

/* True if a job was concluded, which may have freed another stream's. */
static bool tend_all(void)
{
    bool any = false;
    for (unsigned left = busy_count; left && !TAILQ_EMPTY(&busy); left--)
        any |= tend(next_busy_stream());
    return any;
}

static struct timespec time_in(clockid_t clock, long nanoseconds)
{
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_sec += (time.tv_nsec + nanoseconds) / SECOND_NS;
    time.tv_nsec = (time.tv_nsec + nanoseconds) % SECOND_NS;
    return time;
}

static void take_keepers_turn(void)
{
    if (issue_one_that_is_ready() || (tend_all() && busy_count > 1) || !TAILQ_EMPTY(&ready))
        return;
    const struct timespec tick = time_in(CLOCK_MONOTONIC, TICK_NS);
    pthread_cond_clockwait(&keeper.call, &lock, CLOCK_MONOTONIC, &tick);
}

static void *keep_going(void *unused)
{
    pthread_mutex_lock(&lock);
    while (!keeper.dismissed) {
        if (busy_count || !TAILQ_EMPTY(&ready))
            keeper.idle_ticks = 0;
        if (keeper.idle_ticks++ < IDLE_TICKS)
            take_keepers_turn();
        else
            pthread_cond_wait(&keeper.call, &lock);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* Nobody else would issue held jobs: the program is ending, or this is the keeper in a callback. */
static bool stands_in_for_keeper(void)
{
    return keeper.dismissed || pthread_equal(keeper.thread, pthread_self());
}

/* The end to wait for next, on the way to a job that is not reached. */
static struct pocl_cuda_job *milestone_before(const struct pocl_cuda_job *job)
{
    struct pocl_cuda_job *each = TAILQ_FIRST(&job->stream->line);
    while (each != job && (is_reached(each) || each->number % MILESTONE))
        each = TAILQ_NEXT(each, in_line);
    return each;
}

static void wait_for(struct pocl_cuda_job *job)
{
    keep(job);
    if (job->submitted)
        note_wait(job->stream);
    while (!is_over(job)) {
        struct pocl_cuda_job *first = job->state == ISSUED ? TAILQ_FIRST(&job->stream->line) : NULL;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that the line has moved on */
        if (first && is_reached(first) && is_own_turn(job->stream)) {
            struct pocl_cuda_job *earlier = still_before(first);
            if (earlier)
                wait_for(earlier);
            else
                conclude(first);
        } else if (first && !is_reached(job)) {
            struct pocl_cuda_job *next = keep(milestone_before(job));
            look_for_end(next, true);
            drop(next);
        } else if (job->state == HELD && stands_in_for_keeper()) {
            take_keepers_turn();
        } else {
            pthread_cond_wait(&progress, &lock);
        }
    }
    drop(job);
}

/* It must not work while the libraries are taken down. A callback may have it stuck, or may be what
 * has called exit(). */
static void dismiss_keeper(void)
{
    if (keeper.process != getpid())
        return;
    pthread_mutex_lock(&lock);
    keeper.dismissed = true;
    pthread_cond_broadcast(&keeper.call);
    pthread_cond_broadcast(&progress);
    pthread_mutex_unlock(&lock);
    const struct timespec limit = time_in(CLOCK_REALTIME, SECOND_NS);
    pthread_timedjoin_np(keeper.thread, NULL, &limit);
}

static CUresult have_keeper(void)
{
    if (keeper.process)
        return CUDA_SUCCESS;
    /* The program's signals are for its own threads. Faults stay, for what callbacks do. */
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int failed = pthread_create(&keeper.thread, NULL, keep_going, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed)
        return CUDA_ERROR_OPERATING_SYSTEM;
    keeper.process = getpid();
    atexit(dismiss_keeper);
    return CUDA_SUCCESS;
}

CUresult pocl_cuda_stream_open(struct pocl_cuda_gpu *gpu, struct pocl_cuda_stream **opened)
{
    struct pocl_cuda_stream *stream = calloc(1, sizeof(*stream));
    if (!stream)
        return CUDA_ERROR_OUT_OF_MEMORY;
    pthread_mutex_lock(&lock);
    CUresult error = have_keeper();
    pthread_mutex_unlock(&lock);
    error = error
                ?: cuCtxSetCurrent(gpu->context)
                ?: cuStreamCreate(&stream->handle, CU_STREAM_NON_BLOCKING);
    if (error) {
        free(stream);
        return error;
    }
    stream->references = 1;
    stream->gpu = gpu;
    TAILQ_INIT(&stream->open);
    TAILQ_INIT(&stream->line);
    *opened = stream;
    return CUDA_SUCCESS;
}

void pocl_cuda_stream_close(struct pocl_cuda_stream *stream)
{
    pthread_mutex_lock(&lock);
    drop_stream(stream);
    pthread_mutex_unlock(&lock);
}

void pocl_cuda_stream_finish(struct pocl_cuda_stream *stream)
{
    pthread_mutex_lock(&lock);
    const uint64_t last = stream->submitted;
    for (;;) {
        struct pocl_cuda_job *job = TAILQ_LAST(&stream->open, jobs);
        while (job && (job->submitted > last || is_over(job)))
            job = TAILQ_PREV(job, jobs, in_open);
        if (!job)
            break;
        wait_for(job);
    }
    pthread_mutex_unlock(&lock);
}

void pocl_cuda_stream_catch_up(struct pocl_cuda_stream *stream)
{
    pthread_mutex_lock(&lock);
    struct pocl_cuda_job *job = TAILQ_LAST(&stream->line, jobs);
    while (job && job->number % MILESTONE)
        job = TAILQ_PREV(job, jobs, in_line);
    if (job)
        wait_for(job);
    pthread_mutex_unlock(&lock);
}

bool pocl_cuda_finish_issued(void)
{
    pthread_mutex_lock(&lock);
    const bool any = busy_count > 0;
    for (unsigned left = busy_count; left && !TAILQ_EMPTY(&busy); left--) {
        const struct pocl_cuda_stream *stream = next_busy_stream();
        wait_for(TAILQ_LAST(&stream->line, jobs));
    }
    pthread_mutex_unlock(&lock);
    return any;
}

struct pocl_cuda_job *pocl_cuda_job_in(void **slot)
{
    pthread_mutex_lock(&lock);
    if (!*slot) {
        struct pocl_cuda_job *job = malloc(sizeof(*job));
        *job = (struct pocl_cuda_job){.references = 1, .holds = 1};
        *slot = job;
    }
    struct pocl_cuda_job *job = *slot;
    pthread_mutex_unlock(&lock);
    return job;
}

void pocl_cuda_job_release(struct pocl_cuda_job *job)
{
    pthread_mutex_lock(&lock);
    drop(job);
    pthread_mutex_unlock(&lock);
}

void pocl_cuda_job_follow(struct pocl_cuda_job *job, struct pocl_cuda_job *earlier)
{
    pthread_mutex_lock(&lock);
    if (earlier) {
        struct order *order = malloc(sizeof(*order));
        *order = (struct order){keep(earlier), job, job->after, earlier->holding};
        job->after = order;
        if (holds_others(earlier)) {
            earlier->holding = order;
            job->holds++;
        }
    } else {
        job->outside_holds++;
        job->holds++;
    }
    pthread_mutex_unlock(&lock);
}

void pocl_cuda_job_notify(struct pocl_cuda_job *job, bool all)
{
    pthread_mutex_lock(&lock);
    const unsigned over = all || !job->outside_holds ? job->outside_holds : 1;
    job->outside_holds -= over;
    lift(job, over);
    pthread_mutex_unlock(&lock);
}

void pocl_cuda_job_submit(struct pocl_cuda_job *job, struct pocl_cuda_stream *stream, void *command,
                          enum pocl_cuda_watch watch)
{
    pthread_mutex_lock(&lock);
    stream->references++;
    job->stream = stream;
    job->command = command;
    job->watch = watch;
    job->submitted = ++stream->submitted;
    keep(job);
    TAILQ_INSERT_TAIL(&stream->open, job, in_open);
    if (--job->holds == 0)
        issue(job);
    /* Two, so that it catches up. */
    for (int i = 0; i < 2 && watch == POCL_CUDA_UNWATCHED; i++) {
        struct pocl_cuda_job *over = next_to_conclude(stream);
        if (over && over->watch == POCL_CUDA_UNWATCHED)
            conclude(over);
    }
    pthread_mutex_unlock(&lock);
}

void pocl_cuda_job_wait(struct pocl_cuda_job *job)
{
    pthread_mutex_lock(&lock);
    wait_for(job);
    pthread_mutex_unlock(&lock);
}
