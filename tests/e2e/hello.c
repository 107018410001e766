/* An ordinary OpenCL program. It runs a kernel that needs the maths library on every device of
 * every platform, and prints a line for each. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    MOST = 16,
};

static bool computes(cl_device_id device)
{
    const char *source = "kernel void sine(global float *x) { x[0] = sin(x[0]) * exp(x[0]); }";
    const size_t one = 1;
    float x = 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, NULL, NULL, NULL) != CL_SUCCESS)
        return false;
    cl_kernel kernel = clCreateKernel(program, "sine", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(x), &x, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(x), &x, 0, NULL, NULL);
    return fabs(x - sin(1) * exp(1)) < 1e-5;
}

int main(void)
{
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    bool all_right = clGetPlatformIDs(MOST, platforms, &platform_count) == CL_SUCCESS;
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id devices[MOST];
        cl_uint device_count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &device_count);
        for (cl_uint d = 0; d < device_count && d < MOST; d++) {
            char name[256] = "";
            char version[256] = "";
            cl_device_type type = 0;
            clGetPlatformInfo(platforms[p], CL_PLATFORM_VERSION, sizeof(version), version, NULL);
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof(name), name, NULL);
            clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof(type), &type, NULL);
            const bool right = computes(devices[d]);
            printf("%s %u %s %s on %s\n", right ? "right" : "WRONG", p,
                   type & CL_DEVICE_TYPE_GPU ? "gpu" : "cpu", name, version);
            all_right = all_right && right;
        }
    }
    return !all_right;
}
