#include "pocl-wide-fill.h"

/* Writes the pattern once, and then doubles what is there. */
CUresult pocl_cuda_wide_fill(CUstream stream, CUdeviceptr start, size_t size, const void *pattern,
                             size_t pattern_size)
{
    const unsigned *words = pattern;
    const unsigned char *bytes = pattern;
    const size_t step = (start | pattern_size) % sizeof(*words) ? 1 : sizeof(*words);
    CUresult result = CUDA_SUCCESS;
    size_t done = 0;
    for (; !result && done < pattern_size && done < size; done += step)
        result = step == 1 ? cuMemsetD8Async(start + done, bytes[done], 1, stream)
                           : cuMemsetD32Async(start + done, words[done / step], 1, stream);
    for (; !result && done < size; done *= 2)
        result =
            cuMemcpyDtoDAsync(start + done, start, 2 * done < size ? done : size - done, stream);
    return result;
}
