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

/* The point lies between four pixels, nearer to the right ones. */
static bool try_image(const struct device *device, struct error *err)
{
    const struct kernel_source source = {
        .text = "constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
                "kernel void sample(global int4 *colour, read_only image2d_t image) {\n"
                "    *colour = convert_int4_rte(255 * read_imagef(image, s, (float2)(1.25f, 1)));\n"
                "}",
        .name = "sample",
    };
    cl_uchar pixels[4][4] = {{0, 8, 16, 255}, {80, 8, 0, 255}, {0, 8, 240, 255}, {160, 8, 0, 255}};
    const int right[] = {90, 8, 32, 255};
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2};
    int colour[COUNT(right)] = {0};
    struct kernel *kernel = NULL;
    struct buffer *result = NULL;
    if (!kernel_build(device, &source, &kernel, err) ||
        !kernel_add_bytes(kernel, colour, sizeof(colour), &result, err))
        return false;
    cl_int status = 0;
    cl_mem image = api.clCreateImage(kernel->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                     &format, &shape, pixels, &status);
    return succeeded("clCreateImage", status, err) &&
           succeeded("clSetKernelArg",
                     api.clSetKernelArg(kernel->kernel, 1, sizeof(cl_mem), &image), err) &&
           kernel_run(kernel, &(struct launch){.global = {1, 1}}, err) &&
           kernel_read(kernel, result, colour, err) &&
           are_right(colour, right, COUNT(right), "a sampled image", err);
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
           try_events(&exercise, err) && try_map(&exercise, err) &&
           (!strv_has(device->features, "images") || try_image(device, err));
}
