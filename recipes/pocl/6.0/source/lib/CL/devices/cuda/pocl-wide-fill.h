/* Fills with a pattern that is wider than CUDA's widest, which has 4 bytes. */
#pragma once

#include <cuda.h>

/* `pattern_size` is a multiple of 4, and `size` a multiple of that. */
CUresult pocl_cuda_wide_fill(CUstream stream, CUdeviceptr start, size_t size, const void *pattern,
                             size_t pattern_size);
