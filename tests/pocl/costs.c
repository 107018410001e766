/* Work that the run time and the compiler leave undone, or do early, to be quick. */
#include "images.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static bool binary_has(cl_program program, const char *text)
{
    size_t size = 0;
    unsigned char *binary = binary_of(program, &size);
    const bool found = memmem(binary, size, text, strlen(text));
    free(binary);
    return found;
}

static cl_program built(const char *source)
{
    cl_program program = program_of(source);
    OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    return program;
}

void unused_code(void)
{
    cl_program program = built("int never_called(int x) { return x / 3; }"
                               "kernel void is_kept(global int *v) { *v = 1; }");
    EQUAL(binary_has(program, "is_kept"), true);
    EQUAL(binary_has(program, "never_called"), false);
}

void whole_binaries(void)
{
    EQUAL(binary_has(built("kernel void k(global int *v) { *v = 1; }"), ".entry k"), true);
}

/* Their length is no multiple of a piece. */
void long_copies(void)
{
    cl_int v[3][75];
    for (int i = 0; i < 3 * 75; i++)
        v[i / 75][i % 75] = i + 1;
    run_group(kernel_of("typedef struct { int numbers[75]; } row;"
                        "kernel void k(global row *v) {"
                        "    v[0] = v[2];"
                        "    v[1] = (row){0};"
                        "}"),
              1, v, sizeof(v));
    for (int i = 0; i < 75; i++) {
        EQUAL(v[0][i], 151 + i);
        EQUAL(v[1][i], 0);
        EQUAL(v[2][i], 151 + i);
    }
}

/* As width * 1000 + height. */
static cl_int group_for(size_t width, size_t height, cl_mem image)
{
    char source[256];
    snprintf(source, sizeof(source),
             "kernel void k(global int *v %s) {"
             "    *v = get_local_size(0) * 1000 * %s + get_local_size(1);"
             "}",
             image ? ", image2d_t image" : "", image ? "get_image_width(image)" : "1");
    cl_mem shape = number_of(0);
    run_on(kernel_of(source), (size_t[]){width, height, 1}, (void *[]){shape, image, NULL});
    return value_of(shape);
}

void group_shapes(void)
{
    EQUAL(group_for(512, 512, NULL), 256001);
    EQUAL(group_for(512, 512, picture_of(1, 1, CL_RGBA, CL_FLOAT, NULL)), 16016);
    EQUAL(group_for(509, 512, NULL), 1256);
    cl_uint units = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(units), &units, NULL));
    EQUAL(group_for((size_t)64 * units, 1, NULL), 64001);
}

static _Thread_local long aligned_blocks;

/* Takes the place of the C library's, for PoCL too. */
int posix_memalign(void **block, size_t alignment, size_t size)
{
    int (*real)(void **, size_t, size_t) = dlsym(RTLD_NEXT, "posix_memalign");
    aligned_blocks++;
    return real(block, alignment, size);
}

void allocations(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *v, char a, long b, short c, int d) {"
                                 "    *v = a + b + c + d;"
                                 "}");
    OK(clSetKernelArg(kernel, 1, sizeof(cl_char), &(cl_char){1}));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_long), &(cl_long){20}));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_short), &(cl_short){300}));
    OK(clSetKernelArg(kernel, 4, sizeof(cl_int), &(cl_int){4000}));
    cl_mem sum = number_of(0);
    launch(kernel, sum, 1);
    aligned_blocks = 0;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
    EQUAL(aligned_blocks, 0);
    EQUAL(value_of(sum), 4321);
}

static volatile cl_int result;
static atomic_int result_at_release = -1;

static void CL_CALLBACK note_release(cl_mem buffer, void *own)
{
    result_at_release = result;
}

/* The first command is put away, and lets its buffer go, before the read has even begun. */
void early_conclusions(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *v) { ++*v; }");
    cl_mem first = number_of(0);
    cl_mem count = number_of(0);
    OK(clSetMemObjectDestructorCallback(first, note_release, NULL));
    launch(kernel, first, 1);
    OK(clReleaseMemObject(first));
    for (int i = 0; i < 64; i++)
        launch(kernel, count, 1);
    read_back(count, sizeof(result), (void *)&result);
    EQUAL(result, 64);
    EQUAL(result_at_release, 0);
}

enum {
    MILLISECOND = 1000 * 1000,
    SECOND = 1000 * MILLISECOND,
};

/* What PoCL's clock shows, or 0 for the real time. */
static atomic_llong own_time;

/* Takes the place of the C library's too. */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    const long long now = own_time;
    if (!now || clock != CLOCK_MONOTONIC_RAW)
        return (int)syscall(SYS_clock_gettime, clock, time);
    *time = (struct timespec){now / SECOND, now % SECOND};
    return 0;
}

/* While a thread keeps waiting for a queue, the device's own thread leaves the queue alone. It
 * takes over again after a pause. */
void attended_queues(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *v) { ++*v; }");
    cl_mem count = number_of(0);
    launch(kernel, count, 1);
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC_RAW, &start);
    own_time = start.tv_sec * SECOND + start.tv_nsec;
    cl_event event = NULL;
    /* It has just looked at the queue. */
    OK(clEnqueueMarker(queue, &event));
    poll_until_over(event);
    EQUAL(status_of(event), CL_COMPLETE);
    for (int i = 0; i < 60; i++) {
        own_time += MILLISECOND / 10;
        OK(clReleaseEvent(event));
        OK(clEnqueueMarker(queue, &event));
        OK(clWaitForEvents(1, &event));
    }
    OK(clReleaseEvent(event));
    OK(clEnqueueMarker(queue, &event));
    usleep(20 * 1000);
    EQUAL(status_of(event), CL_SUBMITTED);
    own_time = 0;
    poll_until_over(event);
    EQUAL(status_of(event), CL_COMPLETE);
    OK(clReleaseEvent(event));
}
