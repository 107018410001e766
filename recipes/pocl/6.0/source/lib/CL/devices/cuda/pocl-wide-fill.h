/* Fills with a pattern that is wider than CUDA's widest, which has 4 bytes, or that is not aligned.
 */
#pragma once

#include <cuda.h>

/* `size` is a multiple of `pattern_size`. */
CUresult pocl_cuda_wide_fill(CUstream stream, CUdeviceptr start, size_t size, const void *pattern,
                             size_t pattern_size);
