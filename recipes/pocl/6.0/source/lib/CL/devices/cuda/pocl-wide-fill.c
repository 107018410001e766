#include "pocl-wide-fill.h"

/* Writes the pattern once, and then doubles what is there. */
CUresult pocl_cuda_wide_fill(CUstream stream, CUdeviceptr start, size_t size, const void *pattern,
                             size_t pattern_size)
{
    const unsigned *words = pattern;
    CUresult result = CUDA_SUCCESS;
    size_t done = 0;
    for (; !result && done < pattern_size && done < size; done += sizeof(*words))
        result = cuMemsetD32Async(start + done, words[done / sizeof(*words)], 1, stream);
    for (; !result && done < size; done *= 2)
        result =
            cuMemcpyDtoDAsync(start + done, start, 2 * done < size ? done : size - done, stream);
    return result;
}
