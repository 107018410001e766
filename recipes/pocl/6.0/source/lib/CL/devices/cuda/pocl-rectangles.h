/* Copies between rectangles of memory, with any origins and pitches that OpenCL allows. */
#pragma once

#include <cuda.h>

struct pocl_cuda_rectangle {
    CUmemorytype type; /* the host's or the device's */
    const void *base;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

CUresult pocl_cuda_copy_rectangle(CUstream stream, struct pocl_cuda_rectangle to,
                                  struct pocl_cuda_rectangle from, const size_t region[3]);
