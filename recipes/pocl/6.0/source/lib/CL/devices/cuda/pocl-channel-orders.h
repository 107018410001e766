/* Putting an image's channels in order takes as long as a simple kernel's own work. So a program is
 * compiled for CL_R, CL_RG and CL_RGBA, which need none, and again once it meets another order. */
#pragma once

#include <cuda.h>
#include <pthread.h>

/* All is 0 where the first module suits every order. */
struct pocl_cuda_any_order {
    char *ptx;
    pthread_mutex_t lock;
    /* The second has few enough registers for any group. */
    CUmodule modules[2];
};

/* Changes `ptx` to suit only the plain orders, and keeps it as it was. */
void pocl_cuda_assume_plain_orders(char *ptx, struct pocl_cuda_any_order *kept);
/* The kernel for any order, and for a group of so many items. */
CUresult pocl_cuda_kernel_for_any_order(struct pocl_cuda_any_order *kept, CUdevice gpu,
                                        const char *name, size_t items, CUfunction *kernel);
void pocl_cuda_free_any_order(struct pocl_cuda_any_order *kept);
