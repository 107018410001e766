#include "pocl-channel-orders.h"

#include "pocl-modules.h"

#include <stdlib.h>
#include <string.h>

/* As kernel/cuda/images.cl writes it. Without that mask, the driver drops what depends on it. */
#define ORDERS_MASK "0xffffffff; // orders"

void pocl_cuda_assume_plain_orders(char *ptx, struct pocl_cuda_any_order *kept)
{
    if (!strstr(ptx, ORDERS_MASK) || !(kept->ptx = strdup(ptx)))
        return;
    pthread_mutex_init(&kept->lock, NULL);
    while ((ptx = strstr(ptx, ORDERS_MASK)))
        memset(ptx + strlen("0x"), '0', strlen("ffffffff"));
}

CUresult pocl_cuda_kernel_for_any_order(struct pocl_cuda_any_order *kept, CUdevice gpu,
                                        const char *name, size_t items, CUfunction *kernel)
{
    CUresult error = CUDA_SUCCESS;
    int most = 0;
    pthread_mutex_lock(&kept->lock);
    for (int i = 0; i < 2 && !error && (size_t)most < items; i++) {
        char said[256];
        CUmodule module = kept->modules[i];
        if (!module)
            error = pocl_cuda_load_module(gpu, kept->ptx, i ? "-cl-nv-maxrregcount=64" : "",
                                          &module, said, sizeof(said));
        kept->modules[i] = error ? NULL : module;
        error = error
                    ?: cuModuleGetFunction(kernel, module, name)
                    ?: cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, *kernel);
    }
    pthread_mutex_unlock(&kept->lock);
    return error;
}

void pocl_cuda_free_any_order(struct pocl_cuda_any_order *kept)
{
    for (int i = 0; i < 2; i++)
        if (kept->modules[i])
            cuModuleUnload(kept->modules[i]);
    free(kept->ptx);
}
