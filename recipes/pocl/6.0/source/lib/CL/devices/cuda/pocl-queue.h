/* Takes commands from OpenCL's queues to CUDA's streams, and learns of their ends.
 *
 * A command goes to the GPU as soon as all that it waits for is there too, which is mostly at once
 * and in the thread that queues it. Until then it is held on the host, so the GPU never waits for
 * the host. A thread that waits for a command also concludes it. One more thread, the keeper, does
 * what nobody waits for. */
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

struct pocl_cuda_stream;
/* The part of a command that is kept here. */
struct pocl_cuda_job;

struct pocl_cuda_gpu {
    CUcontext context;
    /* CUDA tells only the time between two events. This one's time is known. */
    CUevent anchor;
    uint64_t anchor_time;
};

struct pocl_cuda_outcome {
    bool accepted;
    CUresult error;
    uint64_t start, end; /* on PoCL's clock, if the job is timed */
};

enum pocl_cuda_watch {
    POCL_CUDA_UNWATCHED, /* the program has no event for it */
    POCL_CUDA_WATCHED,
    POCL_CUDA_TIMED,
};

/* The driver defines these. Each command meets them in this order, with no lock held; one that is
 * not accepted skips the second. */
bool pocl_cuda_accept(void *command);
CUresult pocl_cuda_issue(void *command, CUstream stream);
void pocl_cuda_conclude(void *command, const struct pocl_cuda_outcome *outcome);

CUresult pocl_cuda_stream_open(struct pocl_cuda_gpu *gpu, struct pocl_cuda_stream **opened);
void pocl_cuda_stream_close(struct pocl_cuda_stream *stream);
/* Waits for the jobs that have been submitted to it so far. */
void pocl_cuda_stream_finish(struct pocl_cuda_stream *stream);
/* Waits for all but the last few that the GPU has been given. */
void pocl_cuda_stream_catch_up(struct pocl_cuda_stream *stream);
/* Waits for all that the GPUs have been given. False if there was nothing. */
bool pocl_cuda_finish_issued(void);

/* The job that is kept in `slot`, which the first caller makes. */
struct pocl_cuda_job *pocl_cuda_job_in(void **slot);
void pocl_cuda_job_release(struct pocl_cuda_job *job);
/* Before it is submitted: it comes after `earlier`, or if that is NULL, after an outside event. */
void pocl_cuda_job_follow(struct pocl_cuda_job *job, struct pocl_cuda_job *earlier);
/* One of those outside events is over. With `all`, the others no longer matter. */
void pocl_cuda_job_notify(struct pocl_cuda_job *job, bool all);
/* For a watched job this concludes no other, so the caller may hold locks that concluding takes. */
void pocl_cuda_job_submit(struct pocl_cuda_job *job, struct pocl_cuda_stream *stream, void *command,
                          enum pocl_cuda_watch watch);
void pocl_cuda_job_wait(struct pocl_cuda_job *job);
