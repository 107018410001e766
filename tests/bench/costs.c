/* What a program pays the run time of the first OpenCL platform. It prints a name and microseconds
 * on each line, and fails if a result is wrong. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define OK(call) succeed(call, #call)

enum {
    BYTES = 128 << 20,
    FLOATS = BYTES / sizeof(float),
    ITEMS = 1 << 23,
    ROUNDS = 7,
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffer;
static float *host;

static void succeed(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s gave %d\n", call, status);
    exit(1);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

/* The mean of `calls`, in the quickest round. */
static void measure(const char *name, void (*call)(void), int calls)
{
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        for (int i = 0; i < calls; i++)
            call();
        OK(clFinish(queue));
        best = fmin(best, (now() - start) / calls);
    }
    printf("%s %.2f\n", name, best);
}

static void launch_items(size_t items)
{
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static void launch(void)
{
    launch_items(1);
}

static void launch_many_items(void)
{
    launch_items(ITEMS);
}

static void launch_and_wait(void)
{
    launch();
    OK(clFinish(queue));
}

/* Up to the end of its first launch. No cache has seen the text before this process. */
static void build(void)
{
    char text[256];
    static double unique;
    unique = unique ?: now();
    snprintf(text, sizeof(text),
             "kernel void k(global float *x) { x += get_global_id(0); *x = sin(*x) + 3; }"
             "kernel void other(global long *x) { *x = %.0f; }",
             unique);
    cl_int status = 0;
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char *[]){text}, NULL, &status);
    OK(status ?: clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    kernel = clCreateKernel(program, "k", &status);
    OK(status ?: clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    launch_and_wait();
}

static void upload(void)
{
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL));
}

static void download(void)
{
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL));
}

static void map_and_unmap(void)
{
    cl_int status = 0;
    float *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES,
                                       0, NULL, NULL, &status);
    OK(status);
    mapped[FLOATS - 1]++;
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
}

static void open_buffer(cl_mem_flags flags)
{
    cl_int status = 0;
    buffer = clCreateBuffer(context, flags, BYTES, host, &status);
    OK(status);
}

/* Repeated, the kernel leads every number to where x = sin(x) + 3. */
static void measure_kernel_on(const char *name, cl_mem_flags flags)
{
    open_buffer(flags);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    measure(name, launch_many_items, 50);
    float last = 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, (ITEMS - 1) * sizeof(last), sizeof(last), &last,
                           0, NULL, NULL));
    OK(!(fabsf(sinf(last) + 3 - last) < 0.1F));
}

static float number_at(size_t i)
{
    return 3.0F + (float)(i % 97) / 1000;
}

int main(void)
{
    cl_platform_id platform = NULL;
    cl_int status = 0;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    OK(status);
    queue = clCreateCommandQueue(context, device, 0, &status);
    OK(status);
    /* Pages that were never written are all one page, which stays in the CPU's cache. */
    host = malloc(BYTES);
    for (size_t i = 0; i < FLOATS; i++)
        host[i] = number_at(i);
    open_buffer(CL_MEM_COPY_HOST_PTR);
    upload();

    const double start = now();
    build();
    printf("cold-build %.2f\n", now() - start);
    measure("cached-build", build, 1);
    measure("launch-and-wait", launch_and_wait, 500);
    measure("launch", launch, 3000);
    measure("upload", upload, 2);
    measure("map", map_and_unmap, 2);
    memset(host, 0, BYTES);
    measure("download", download, 2);
    for (size_t i = 0; i < FLOATS - 1; i++)
        OK(host[i] != number_at(i));
    OK(lroundf(host[FLOATS - 1] - number_at(FLOATS - 1)) != 2L * ROUNDS);
    measure_kernel_on("alloc-host-ptr", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    measure_kernel_on("use-host-ptr", CL_MEM_USE_HOST_PTR);
    return 0;
}
