/* cuBLAS's SGEMM in plain single precision, which is its default. */
#include "rival.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

static cublasHandle_t handle;
static void *on_a, *on_b, *on_c;

static bool multiply(void)
{
    /* It is column-major, so the factors change places. */
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &(float){1}, on_b, N, on_a, N,
                       &(float){0}, on_c, N) == CUBLAS_STATUS_SUCCESS &&
           cudaDeviceSynchronize() == cudaSuccess;
}

int main(void)
{
    fill();
    if (cublasCreate(&handle) || cudaMalloc(&on_a, sizeof(a)) || cudaMalloc(&on_b, sizeof(b)) ||
        cudaMalloc(&on_c, sizeof(c)) || cudaMemcpy(on_a, a, sizeof(a), cudaMemcpyHostToDevice) ||
        cudaMemcpy(on_b, b, sizeof(b), cudaMemcpyHostToDevice))
        return 1;
    const double seconds = quickest(multiply);
    cudaMemcpy(c, on_c, sizeof(c), cudaMemcpyDeviceToHost);
    return report(seconds);
}
