#include "probe/runtime.h"

#include "base/interrupt.h"
#include "probe/handles.h"

#include <unistd.h>

enum {
    HALF = 1024, /* so many numbers are a multiple of any device's alignment */
    NUMBERS = 2 * HALF,
    HELD_US = 20000,
    CALLBACK_S = 20,
};

/* One buffer, and what each step must leave in it. */
struct exercise {
    struct kernel *kernel;
    struct buffer *whole;
    struct buffer second_half;
    int right[NUMBERS];
};

static bool are_right(const int *numbers, const int *right, size_t count, const char *step,
                      struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != right[i])
            return FAIL(err, ERROR_FAILED, NULL, "%s gives %d where %d is right, at index %zu",
                        step, numbers[i], right[i], i);
    return true;
}

static bool holds_right(const struct exercise *exercise, const char *step, struct error *err)
{
    int numbers[NUMBERS];
    return kernel_read(exercise->kernel, exercise->whole, numbers, err) &&
           are_right(numbers, exercise->right, NUMBERS, step, err);
}

static bool try_fill(struct exercise *exercise, struct error *err)
{
    const int pattern[] = {10, 20, 30, 40};
    for (size_t i = COUNT(pattern); i < NUMBERS; i++)
        exercise->right[i] = pattern[i % COUNT(pattern)];
    return succeeded("clEnqueueFillBuffer",
                     api.clEnqueueFillBuffer(
                         exercise->kernel->queue, exercise->whole->memory, pattern, sizeof(pattern),
                         sizeof(pattern), exercise->whole->size - sizeof(pattern), 0, NULL, NULL),
                     err) &&
           holds_right(exercise, "a fill", err);
}

static bool take_second_half(struct exercise *exercise, struct error *err)
{
    const cl_buffer_region region = {HALF * sizeof(int), HALF * sizeof(int)};
    struct buffer *half = &exercise->second_half;
    cl_int status = 0;
    half->size = region.size;
    half->memory = api.clCreateSubBuffer(exercise->whole->memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                         &region, &status);
    return succeeded("clCreateSubBuffer", status, err) &&
           succeeded("clSetKernelArg",
                     api.clSetKernelArg(exercise->kernel->kernel, 0, sizeof(cl_mem), &half->memory),
                     err);
}

static bool is_held(cl_command_queue queue, cl_event launch, struct error *err)
{
    cl_int state = 0;
    if (!succeeded("clFlush", api.clFlush(queue), err))
        return false;
    usleep(HELD_US);
    return succeeded("clGetEventInfo",
                     api.clGetEventInfo(launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(state),
                                        &state, NULL),
                     err) &&
           (state > CL_RUNNING ||
            FAIL(err, ERROR_FAILED, NULL, "a kernel does not wait for its user event"));
}

static cl_int heard = CL_QUEUED;

static void hear_end(cl_event event, cl_int status, void *own)
{
    __atomic_store_n(&heard, status, __ATOMIC_SEQ_CST);
}

/* It must come while the program waits in no call of OpenCL's. */
static bool callback_comes(struct error *err)
{
    const double deadline = clock_seconds() + CALLBACK_S;
    while (__atomic_load_n(&heard, __ATOMIC_SEQ_CST) == CL_QUEUED) {
        if (clock_seconds() > deadline)
            return FAIL(err, ERROR_FAILED, NULL, "an event's callback does not come");
        usleep(1000);
    }
    return succeeded("the kernel's event", heard, err);
}

static bool try_events(struct exercise *exercise, struct error *err)
{
    const struct kernel *kernel = exercise->kernel;
    const size_t items = HALF;
    cl_int status = 0;
    cl_event launch = NULL;
    cl_event gate = api.clCreateUserEvent(kernel->context, &status);
    for (size_t i = HALF; i < NUMBERS; i++)
        exercise->right[i]++;
    return succeeded("clCreateUserEvent", status, err) &&
           succeeded("clEnqueueNDRangeKernel",
                     api.clEnqueueNDRangeKernel(kernel->queue, kernel->kernel, 1, NULL, &items,
                                                NULL, 1, &gate, &launch),
                     err) &&
           succeeded("clSetEventCallback",
                     api.clSetEventCallback(launch, CL_COMPLETE, hear_end, NULL), err) &&
           is_held(kernel->queue, launch, err) &&
           succeeded("clSetUserEventStatus", api.clSetUserEventStatus(gate, CL_COMPLETE), err) &&
           callback_comes(err) && holds_right(exercise, "a kernel on a sub-buffer", err);
}

static bool try_map(struct exercise *exercise, struct error *err)
{
    void *mapped = NULL;
    if (!kernel_map(exercise->kernel, &exercise->second_half, &mapped, err) ||
        !are_right(mapped, exercise->right + HALF, HALF, "a map", err))
        return false;
    int *numbers = mapped;
    for (int i = 0; i < HALF; i++)
        numbers[i] = exercise->right[HALF + i] = -i;
    return kernel_unmap(exercise->kernel, &exercise->second_half, mapped, err) &&
           holds_right(exercise, "a write through a map", err);
}

bool runtime_try(const struct device *device, struct error *err)
{
    const struct kernel_source source = {
        .text = "kernel void next(global int *x) { x[get_global_id(0)]++; }",
        .name = "next",
    };
    struct exercise exercise = {0};
    return kernel_build(device, &source, &exercise.kernel, err) &&
           kernel_add_bytes(exercise.kernel, exercise.right, sizeof(exercise.right),
                            &exercise.whole, err) &&
           try_fill(&exercise, err) && take_second_half(&exercise, err) &&
           try_events(&exercise, err) && try_map(&exercise, err);
}
