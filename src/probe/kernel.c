#include "probe/kernel.h"

#include "base/interrupt.h"
#include "base/journal.h"
#include "probe/handles.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_PRINTED = 1 << 16,
};

static const char *build_log(cl_program program, cl_device_id id)
{
    size_t size = 0;
    api.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = arena_alloc(size + 1);
    api.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

/* Fails only where the compiler was not reached. */
static bool compile(const struct device *device, const struct kernel_source *source,
                    struct kernel *made, struct compilation *compilation, struct error *err)
{
    cl_device_id id = device->id;
    cl_int status = 0;
    api_choose(id);
    made->context = api.clCreateContext(NULL, 1, &id, api_hear_reason, NULL, &status);
    if (!succeeded("clCreateContext", status, err))
        return false;
    made->build_start = clock_seconds();
    const char *text = source->text;
    made->program = api.clCreateProgramWithSource(made->context, 1, &text, NULL, &status);
    if (!succeeded("clCreateProgramWithSource", status, err))
        return false;
    compilation->status = api.clBuildProgram(made->program, 1, &id, source->options, NULL, NULL);
    compilation->log = build_log(made->program, id);
    return true;
}

bool program_build(const struct device *device, const struct kernel_source *source,
                   struct compilation *compilation, struct error *err)
{
    struct kernel made = {0};
    if (!compile(device, source, &made, compilation, err))
        return false;
    /* Without this, PoCL puts off making machine code until a launch. */
    size_t size = 0;
    if (compilation->status == CL_SUCCESS && api.clGetProgramInfo)
        api.clGetProgramInfo(made.program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL);
    return true;
}

bool kernel_build(const struct device *device, const struct kernel_source *source,
                  struct kernel **kernel, struct error *err)
{
    struct kernel *built = *kernel = NEW(struct kernel);
    struct compilation compilation = {0};
    if (!compile(device, source, built, &compilation, err))
        return false;
    if (compilation.status != CL_SUCCESS)
        return FAIL(err, ERROR_FAILED, NULL,
                    "the kernel does not compile (OpenCL error %ld): %.500s", compilation.status,
                    strv_join(lines_that_matter(str_split(compilation.log, "\n")), "; "));
    cl_int status = 0;
    built->queue = api.clCreateCommandQueue(built->context, device->id, 0, &status);
    if (!succeeded("clCreateCommandQueue", status, err))
        return false;
    built->kernel = api.clCreateKernel(built->program, source->name, &status);
    return succeeded("clCreateKernel", status, err);
}

double kernel_build_start(const struct kernel *kernel)
{
    return kernel->build_start;
}

void kernel_reset(struct kernel *kernel)
{
    FOR_EACH (buffer, kernel->buffers)
        api.clReleaseMemObject(buffer->memory);
    kernel->buffers.count = 0;
    kernel->arguments = 0;
}

static bool add_argument(struct kernel *kernel, size_t size, const void *value, struct error *err)
{
    return succeeded("clSetKernelArg",
                     api.clSetKernelArg(kernel->kernel, kernel->arguments++, size, value), err);
}

bool kernel_add_int(struct kernel *kernel, int value, struct error *err)
{
    return add_argument(kernel, sizeof(value), &value, err);
}

bool kernel_add_bytes(struct kernel *kernel, const void *data, size_t size, struct buffer **buffer,
                      struct error *err)
{
    struct buffer *made = NEW(struct buffer);
    cl_int status = 0;
    made->size = size;
    made->memory = api.clCreateBuffer(kernel->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                      made->size, (void *)data, &status);
    if (!succeeded("clCreateBuffer", status, err))
        return false;
    PUSH(kernel->buffers, *made);
    if (buffer)
        *buffer = made;
    return add_argument(kernel, sizeof(cl_mem), &made->memory, err);
}

bool kernel_add_floats(struct kernel *kernel, const float *data, size_t count,
                       struct buffer **buffer, struct error *err)
{
    return kernel_add_bytes(kernel, data, count * sizeof(*data), buffer, err);
}

bool kernel_run(struct kernel *kernel, const struct launch *launch, struct error *err)
{
    const size_t *local = launch->local[0] ? launch->local : NULL;
    for (int i = 0; i <= launch->repeats; i++)
        if (!succeeded("clEnqueueNDRangeKernel",
                       api.clEnqueueNDRangeKernel(kernel->queue, kernel->kernel, 2, NULL,
                                                  launch->global, local, 0, NULL, NULL),
                       err))
            return false;
    return succeeded("clFinish", api.clFinish(kernel->queue), err);
}

bool kernel_run_printing(struct kernel *kernel, const struct launch *launch, const char **printed,
                         struct error *err)
{
    fflush(stdout);
    const int file = memfd_create("printed", MFD_CLOEXEC);
    const int before = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    if (file < 0 || before < 0 || dup2(file, STDOUT_FILENO) < 0)
        return FAIL_ERRNO(err, "capture", "standard output");
    const bool ran = kernel_run(kernel, launch, err);
    fflush(stdout);
    dup2(before, STDOUT_FILENO);
    close(before);
    char *text = arena_alloc(MOST_PRINTED + 1);
    const bool taken =
        pread(file, text, MOST_PRINTED, 0) >= 0 || FAIL_ERRNO(err, "read", "standard output");
    close(file);
    *printed = text;
    return ran && taken;
}

bool kernel_time(struct kernel *kernel, const struct launch *launch, int runs, double *seconds,
                 struct error *err)
{
    const double enough = clock_seconds() + 0.25;
    *seconds = INFINITY;
    for (int run = 0; run < runs && (run < 3 || clock_seconds() < enough); run++) {
        const double start = clock_seconds();
        if (!kernel_run(kernel, launch, err))
            return false;
        *seconds = fmin(*seconds, clock_seconds() - start);
    }
    return true;
}

bool kernel_write(struct kernel *kernel, const struct buffer *buffer, const float *data,
                  struct error *err)
{
    /* A blocking write may return before the device has the data. */
    return succeeded("clEnqueueWriteBuffer",
                     api.clEnqueueWriteBuffer(kernel->queue, buffer->memory, CL_TRUE, 0,
                                              buffer->size, data, 0, NULL, NULL),
                     err) &&
           succeeded("clFinish", api.clFinish(kernel->queue), err);
}

bool kernel_read(struct kernel *kernel, const struct buffer *buffer, void *data, struct error *err)
{
    return succeeded("clEnqueueReadBuffer",
                     api.clEnqueueReadBuffer(kernel->queue, buffer->memory, CL_TRUE, 0,
                                             buffer->size, data, 0, NULL, NULL),
                     err);
}

bool kernel_map(struct kernel *kernel, const struct buffer *buffer, void **mapped,
                struct error *err)
{
    cl_int status = 0;
    *mapped =
        api.clEnqueueMapBuffer(kernel->queue, buffer->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                               0, buffer->size, 0, NULL, NULL, &status);
    return succeeded("clEnqueueMapBuffer", status, err);
}

bool kernel_unmap(struct kernel *kernel, const struct buffer *buffer, void *mapped,
                  struct error *err)
{
    return succeeded(
               "clEnqueueUnmapMemObject",
               api.clEnqueueUnmapMemObject(kernel->queue, buffer->memory, mapped, 0, NULL, NULL),
               err) &&
           succeeded("clFinish", api.clFinish(kernel->queue), err);
}

bool kernel_try(const struct device *device, struct error *err)
{
    const struct kernel_source source = {
        .text = TRIVIAL_KERNEL,
        .name = "twice",
    };
    float data[] = {1, 2, 3, 4};
    struct kernel *kernel = NULL;
    struct buffer *buffer = NULL;
    if (!kernel_build(device, &source, &kernel, err) ||
        !kernel_add_floats(kernel, data, COUNT(data), &buffer, err) ||
        !kernel_run(kernel, &(struct launch){.global = {COUNT(data), 1}}, err) ||
        !kernel_read(kernel, buffer, data, err))
        return false;
    for (size_t i = 0; i < COUNT(data); i++)
        if (data[i] != (float)(2 * (i + 1)))
            return FAIL(err, ERROR_FAILED, NULL, "a trivial kernel gave a wrong result");
    return true;
}
