/* Has the driver compile PTX for the GPU of the current context. */
#pragma once

#include <cuda.h>

/* `options` are the build's, or NULL. What the driver says goes to `said`. */
CUresult pocl_cuda_load_module(CUdevice gpu, const char *ptx, const char *options, CUmodule *module,
                               char *said, size_t room);
