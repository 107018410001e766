/* Usage: clblast PLATFORM. Multiplies two matrices with CLBlast on that platform's first GPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 512,
    MOST = 16,
};

static float a[N][N], b[N][N], c[N][N];

int main(int argc, char **argv)
{
    cl_platform_id platforms[MOST] = {0};
    cl_device_id device = NULL;
    if (argc != 2 || clGetPlatformIDs(MOST, platforms, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platforms[strtoul(argv[1], NULL, 10) % MOST], CL_DEVICE_TYPE_GPU, 1, &device,
                       NULL) != CL_SUCCESS)
        return 1;
    /* Small whole numbers, so that the product is exact. */
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = (float)((i + 2 * j) % 7);
            b[i][j] = (float)((3 * i + j) % 5);
        }
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem on_a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(a), a, NULL);
    cl_mem on_b = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(b), b, NULL);
    cl_mem on_c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(c), c, NULL);
    const int status =
        CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N, N, 1,
                     on_a, 0, N, on_b, 0, N, 0, on_c, 0, N, &queue, NULL);
    clEnqueueReadBuffer(queue, on_c, CL_TRUE, 0, sizeof(c), c, 0, NULL, NULL);
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            float sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
            wrong += sum != c[i][j];
        }
    }
    char name[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, NULL);
    printf("CLBlast on %s: status %d, %d wrong\n", name, status, wrong);
    return status || wrong;
}
