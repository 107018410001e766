/* CLBlast's SGEMM on the first platform's first GPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include "rival.h"

#include <clblast_c.h>

static cl_command_queue queue;
static cl_mem on_a, on_b, on_c;

static bool multiply(void)
{
    return CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N, N, 1,
                        on_a, 0, N, on_b, 0, N, 0, on_c, 0, N, &queue, NULL) == CLBlastSuccess &&
           clFinish(queue) == CL_SUCCESS;
}

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS)
        return 1;
    fill();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    on_a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(a), a, NULL);
    on_b = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(b), b, NULL);
    on_c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(c), c, NULL);
    const double seconds = quickest(multiply);
    clEnqueueReadBuffer(queue, on_c, CL_TRUE, 0, sizeof(c), c, 0, NULL, NULL);
    return report(seconds);
}
