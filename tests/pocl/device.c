#include "device.h"

#include <unistd.h>

cl_context context;
cl_command_queue queue;
cl_device_id device;
char last_report[512];

static void CL_CALLBACK keep_report(const char *text, const void *data, size_t size, void *own)
{
    snprintf(last_report, sizeof(last_report), "%s", text);
}

void open_device(void)
{
    cl_platform_id platform = NULL;
    cl_int status = 0;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, keep_report, NULL, &status);
    OK(status);
    queue = queue_of(0);
}

cl_command_queue queue_of(cl_command_queue_properties properties)
{
    cl_int status = 0;
    cl_command_queue made = clCreateCommandQueueWithProperties(
        context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, properties, 0}, &status);
    OK(status);
    return made;
}

cl_uint holders_of_context(void)
{
    cl_uint count = 0;
    OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof(count), &count, NULL));
    return count;
}

void wait_for_holders(cl_uint count)
{
    while (holders_of_context() > count)
        usleep(100);
}

cl_event user_event(void)
{
    cl_int status = 0;
    cl_event event = clCreateUserEvent(context, &status);
    OK(status);
    return event;
}

cl_int status_of(cl_event event)
{
    cl_int status = 0;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL));
    return status;
}

void poll_until_over(cl_event event)
{
    while (status_of(event) > CL_COMPLETE)
        usleep(100);
}

cl_program program_of(const char *source)
{
    cl_int status = 0;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    OK(status);
    return program;
}

const char *log_of(cl_program program)
{
    static char log[1 << 20];
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof(log), log, NULL));
    return log;
}

unsigned char *binary_of(cl_program program, size_t *size)
{
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(*size), size, NULL));
    unsigned char *binary = malloc(*size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
    return binary;
}

cl_kernel kernel_in(cl_program program)
{
    cl_int status = 0;
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    OK(status);
    return kernel;
}

cl_kernel kernel_of(const char *source)
{
    cl_program program = program_of(source);
    const cl_int status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
    if (status != CL_SUCCESS)
        fputs(log_of(program), stderr);
    OK(status);
    return kernel_in(program);
}

cl_mem buffer_of(cl_mem_flags flags, size_t size, void *host)
{
    cl_int status = 0;
    cl_mem buffer = clCreateBuffer(context, flags, size, host, &status);
    OK(status);
    return buffer;
}

cl_mem number_of(cl_int value)
{
    return buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(value), &value);
}

cl_int value_of(cl_mem number)
{
    cl_int value = 0;
    read_back(number, sizeof(value), &value);
    return value;
}

void launch(cl_kernel kernel, cl_mem buffer, size_t items)
{
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

void read_back(cl_mem buffer, size_t size, void *to)
{
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, to, 0, NULL, NULL));
}

void run_group(cl_kernel kernel, size_t items, void *data, size_t size)
{
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, size, data);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    read_back(buffer, size, data);
    OK(clReleaseMemObject(buffer));
}

void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    cl_int status = 0;
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL, &status);
    OK(status);
    return mapped;
}

void unmap(cl_mem buffer, void *mapped)
{
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
}
