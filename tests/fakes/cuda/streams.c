/* Contexts, streams and events. A stream's work is done as late as CUDA allows: when something
 * waits for it, or asks about it a second time. So a missing wait gives a wrong result. With
 * $FAKE_CUDA_SLOW_THREADS, each thread but the first is slow to record an event. */
#include "fake.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct task {
    int (*work)(const void *);
    void *data;
    struct task *next;
};

/* It is never freed, as events point to it. */
struct stream {
    const struct context *context;
    struct task *first, **end;
    uint64_t queued, done;
    struct stream *next;
};

struct event {
    const struct context *context;
    struct place {
        struct stream *stream;
        uint64_t tasks;
    } place;
    bool asked;
    double milliseconds;
};

_Thread_local const struct context *current;
/* For tests: the streams and events that are not destroyed. */
_Atomic int fake_cuda_handles;
static struct stream *streams;
static unsigned long waiting_tasks;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static int run_to(const void *where)
{
    const struct place *place = where;
    struct stream *stream = place->stream;
    const struct context *own = current;
    int status = 0;
    pthread_mutex_lock(&lock);
    while (stream && stream->first && stream->done < place->tasks && !status) {
        struct task *task = stream->first;
        stream->first = task->next;
        if (!stream->first)
            stream->end = &stream->first;
        current = stream->context;
        guard_managed_memory(false);
        status = task->work(task->data);
        guard_managed_memory(--waiting_tasks);
        stream->done++;
        free(task->data);
        free(task);
    }
    if (status)
        break_driver(status);
    pthread_mutex_unlock(&lock);
    current = own;
    return status;
}

static struct place append(struct stream *stream, int (*work)(const void *), const void *data,
                           size_t size)
{
    struct task *task = malloc(sizeof(*task));
    *task = (struct task){work, memcpy(malloc(size), data, size), NULL};
    pthread_mutex_lock(&lock);
    *stream->end = task;
    stream->end = &task->next;
    const struct place place = {stream, ++stream->queued};
    guard_managed_memory(++waiting_tasks);
    pthread_mutex_unlock(&lock);
    return place;
}

int defer(struct stream *stream, int (*work)(const void *), const void *data, size_t size)
{
    if (stream->context != current)
        return INVALID_HANDLE;
    append(stream, work, data, size);
    return 0;
}

int do_in_turn(struct stream *stream, int (*work)(const void *), const void *data, size_t size)
{
    const struct place place = append(stream, work, data, size);
    return run_to(&place);
}

static int finish(struct stream *stream)
{
    pthread_mutex_lock(&lock);
    const int status = run_to(&(struct place){stream, stream->queued});
    pthread_mutex_unlock(&lock);
    return status;
}

int finish_all_streams(void)
{
    int status = 0;
    pthread_mutex_lock(&lock);
    for (struct stream *stream = streams; stream && !status; stream = stream->next)
        status = finish(stream);
    pthread_mutex_unlock(&lock);
    return status;
}

int cuCtxCreate_v2(const struct context **made, unsigned flags, int gpu)
{
    const int status = failure();
    if (!status)
        *made = current = memcpy(malloc(sizeof(**made)), &(struct context){gpu}, sizeof(**made));
    return status;
}

int cuCtxCreate_v4(const struct context **made, void *parameters, unsigned flags, int gpu)
{
    return cuCtxCreate_v2(made, flags, gpu);
}

int cuCtxSetCurrent(const struct context *context)
{
    const int status = failure();
    current = status ? current : context;
    return status;
}

int cuCtxGetCurrent(const struct context **context)
{
    *context = current;
    return failure();
}

int cuStreamCreate(struct stream **made, unsigned flags)
{
    const int status = failure_in_context();
    if (status)
        return status;
    struct stream *stream = *made = malloc(sizeof(*stream));
    pthread_mutex_lock(&lock);
    *stream = (struct stream){.context = current, .end = &stream->first, .next = streams};
    streams = stream;
    pthread_mutex_unlock(&lock);
    fake_cuda_handles++;
    return 0;
}

int cuStreamDestroy_v2(struct stream *stream)
{
    fake_cuda_handles--;
    return failure();
}

int cuStreamSynchronize(struct stream *stream)
{
    return failure() ?: finish(stream);
}

int cuStreamWaitEvent(struct stream *stream, const struct event *event, unsigned flags)
{
    return failure() ?: defer(stream, run_to, &event->place, sizeof(event->place));
}

int cuEventCreate(struct event **made, unsigned flags)
{
    const int status = failure_in_context();
    if (!status) {
        *made = calloc(1, sizeof(**made));
        (*made)->context = current;
        fake_cuda_handles++;
    }
    return status;
}

int cuEventDestroy_v2(struct event *event)
{
    free(event);
    fake_cuda_handles--;
    return failure();
}

int cuEventRecord(struct event *event, struct stream *stream)
{
    const int status = failure() ?: event->context == stream->context ? 0 : INVALID_HANDLE;
    if (status)
        return status;
    if (getenv("FAKE_CUDA_SLOW_THREADS") && gettid() != getpid())
        usleep(50000);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    pthread_mutex_lock(&lock);
    /* This clock gains on the host's. */
    *event = (struct event){.context = event->context,
                            .place = {stream, stream->queued},
                            .milliseconds =
                                1.01 * ((double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6)};
    pthread_mutex_unlock(&lock);
    return 0;
}

int cuEventSynchronize(const struct event *event)
{
    return failure() ?: run_to(&event->place);
}

int cuEventQuery(struct event *event)
{
    if (__atomic_exchange_n(&event->asked, true, __ATOMIC_SEQ_CST))
        return cuEventSynchronize(event);
    return failure() ?: NOT_READY;
}

static bool is_past(const struct event *event)
{
    pthread_mutex_lock(&lock);
    const bool past = event->place.stream->done >= event->place.tasks;
    pthread_mutex_unlock(&lock);
    return past;
}

int cuEventElapsedTime(float *milliseconds, const struct event *from, const struct event *to)
{
    *milliseconds = (float)(to->milliseconds - from->milliseconds);
    if (from->context != to->context)
        return INVALID_HANDLE;
    return failure() ?: is_past(from) && is_past(to) ? 0 : NOT_READY;
}

int cuEventElapsedTime_v2(float *milliseconds, const struct event *from, const struct event *to)
{
    return cuEventElapsedTime(milliseconds, from, to);
}
