#include "probe/opencl.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>

#define FUNCTIONS(X)                                                                               \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clCreateContext)                                                                             \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateProgramWithSource)                                                                   \
    X(clBuildProgram)                                                                              \
    X(clGetProgramBuildInfo)                                                                       \
    X(clCreateKernel)                                                                              \
    X(clCreateBuffer)                                                                              \
    X(clReleaseMemObject)                                                                          \
    X(clSetKernelArg)                                                                              \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clFinish)

#define DECLARE(name) typeof(name) *(name);
static struct {
    FUNCTIONS(DECLARE)
} api;

struct buffer {
    cl_mem memory;
    size_t size;
};

struct kernel {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint arguments;
    VEC(struct buffer) buffers;
};

const struct record device_record =
    RECORD(struct device, FIELD(struct device, name), FIELD(struct device, type),
           FIELD(struct device, problem));

const struct record platform_record =
    RECORD(struct platform, FIELD(struct platform, name), FIELD(struct platform, version),
           OBJECTS(struct platform, devices, device_record));

static bool succeeded(const char *call, cl_int status, struct error *err)
{
    return status == CL_SUCCESS ||
           FAIL(err, ERROR_FAILED, NULL, "%s gave OpenCL error %d", call, status);
}

static bool open_loader(struct error *err)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
    if (!loader)
        return FAIL(err, ERROR_FAILED, NULL, "no OpenCL loader: %s", dlerror());
    bool whole = true;
#define LOAD(name) whole &= (api.name = dlsym(loader, #name)) != NULL;
    FUNCTIONS(LOAD)
    return whole || FAIL(err, ERROR_FAILED, NULL, "libOpenCL.so.1 lacks OpenCL 1.2 functions");
}

static const char *platform_text(cl_platform_id platform, cl_platform_info what)
{
    size_t size = 0;
    api.clGetPlatformInfo(platform, what, 0, NULL, &size);
    char *text = arena_alloc(size + 1);
    api.clGetPlatformInfo(platform, what, size, text, NULL);
    return str_trim(text);
}

static struct device describe_device(cl_device_id id)
{
    size_t size = 0;
    api.clGetDeviceInfo(id, CL_DEVICE_NAME, 0, NULL, &size);
    char *name = arena_alloc(size + 1);
    api.clGetDeviceInfo(id, CL_DEVICE_NAME, size, name, NULL);
    cl_device_type type = 0;
    api.clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof(type), &type, NULL);
    size_t group = 0;
    api.clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(group), &group, NULL);
    const char *other = type & CL_DEVICE_TYPE_CPU ? "cpu" : "other";
    return (struct device){
        .name = str_trim(name),
        .type = type & CL_DEVICE_TYPE_GPU ? "gpu" : other,
        .max_group_size = (long)group,
        .id = id,
    };
}

static struct platform describe_platform(cl_platform_id id)
{
    struct platform platform = {
        .name = platform_text(id, CL_PLATFORM_NAME),
        .version = platform_text(id, CL_PLATFORM_VERSION),
    };
    cl_uint count = 0;
    if (api.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS)
        return platform;
    cl_device_id *ids = arena_alloc(count * sizeof(cl_device_id));
    if (api.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, count, ids, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            PUSH(platform.devices, describe_device(ids[i]));
    return platform;
}

bool opencl_platforms(platform_list *platforms, struct error *err)
{
    if (!open_loader(err))
        return false;
    cl_uint count = 0;
    const cl_int status = api.clGetPlatformIDs(0, NULL, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && !count))
        return true;
    cl_platform_id *ids = arena_alloc(count * sizeof(cl_platform_id));
    if (!succeeded("clGetPlatformIDs", status ?: api.clGetPlatformIDs(count, ids, NULL), err))
        return false;
    for (cl_uint i = 0; i < count; i++)
        PUSH(*platforms, describe_platform(ids[i]));
    return true;
}

static const char *build_log(cl_program program, cl_device_id id)
{
    size_t size = 0;
    api.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = arena_alloc(size + 1);
    api.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return strv_join(str_split(log, "\n"), "; ");
}

bool kernel_build(const struct device *device, const struct kernel_source *source,
                  struct kernel **kernel, struct error *err)
{
    struct kernel *built = *kernel = NEW(struct kernel);
    cl_device_id id = device->id;
    cl_int status = 0;
    built->context = api.clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    if (!succeeded("clCreateContext", status, err))
        return false;
    built->queue = api.clCreateCommandQueue(built->context, id, 0, &status);
    if (!succeeded("clCreateCommandQueue", status, err))
        return false;
    const char *text = source->text;
    cl_program program = api.clCreateProgramWithSource(built->context, 1, &text, NULL, &status);
    if (!succeeded("clCreateProgramWithSource", status, err))
        return false;
    status = api.clBuildProgram(program, 1, &id, source->options, NULL, NULL);
    if (status != CL_SUCCESS)
        return FAIL(err, ERROR_FAILED, NULL,
                    "the kernel does not compile (OpenCL error %d): %.500s", status,
                    build_log(program, id));
    built->kernel = api.clCreateKernel(program, source->name, &status);
    return succeeded("clCreateKernel", status, err);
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

bool kernel_add_floats(struct kernel *kernel, const float *data, size_t count,
                       struct buffer **buffer, struct error *err)
{
    struct buffer *made = NEW(struct buffer);
    cl_int status = 0;
    made->size = count * sizeof(*data);
    made->memory = api.clCreateBuffer(kernel->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                      made->size, (void *)data, &status);
    if (!succeeded("clCreateBuffer", status, err))
        return false;
    PUSH(kernel->buffers, *made);
    if (buffer)
        *buffer = made;
    return add_argument(kernel, sizeof(cl_mem), &made->memory, err);
}

bool kernel_run(struct kernel *kernel, const size_t global[2], const size_t local[2],
                struct error *err)
{
    return succeeded("clEnqueueNDRangeKernel",
                     api.clEnqueueNDRangeKernel(kernel->queue, kernel->kernel, 2, NULL, global,
                                                local, 0, NULL, NULL),
                     err) &&
           succeeded("clFinish", api.clFinish(kernel->queue), err);
}

bool kernel_read(struct kernel *kernel, const struct buffer *buffer, float *data, struct error *err)
{
    return succeeded("clEnqueueReadBuffer",
                     api.clEnqueueReadBuffer(kernel->queue, buffer->memory, CL_TRUE, 0,
                                             buffer->size, data, 0, NULL, NULL),
                     err);
}
