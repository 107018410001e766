#include "pocl-rectangles.h"

/* OpenCL lets an origin lie beyond its pitch, and CUDA does not. So it goes into the address. */
static const char *row_of(const struct pocl_cuda_rectangle *rectangle, size_t y, size_t z)
{
    return (const char *)rectangle->base + rectangle->origin[0] +
           (rectangle->origin[1] + y) * rectangle->row_pitch +
           (rectangle->origin[2] + z) * rectangle->slice_pitch;
}

CUresult pocl_cuda_copy_rectangle(CUstream stream, struct pocl_cuda_rectangle to,
                                  struct pocl_cuda_rectangle from, const size_t region[3])
{
    const CUDA_MEMCPY3D box = {
        .srcMemoryType = from.type,
        .srcHost = row_of(&from, 0, 0),
        .srcDevice = (CUdeviceptr)row_of(&from, 0, 0),
        .srcPitch = from.row_pitch,
        .srcHeight = from.slice_pitch / from.row_pitch,
        .dstMemoryType = to.type,
        .dstHost = (char *)row_of(&to, 0, 0),
        .dstDevice = (CUdeviceptr)row_of(&to, 0, 0),
        .dstPitch = to.row_pitch,
        .dstHeight = to.slice_pitch / to.row_pitch,
        .WidthInBytes = region[0],
        .Height = region[1],
        .Depth = region[2],
    };
    CUresult error = cuMemcpy3DAsync(&box, stream);
    if (error != CUDA_ERROR_INVALID_VALUE)
        return error;
    /* CUDA also limits a pitch. */
    error = CUDA_SUCCESS;
    for (size_t z = 0; z < region[2] && !error; z++)
        for (size_t y = 0; y < region[1] && !error; y++)
            error = cuMemcpyAsync((CUdeviceptr)row_of(&to, y, z), (CUdeviceptr)row_of(&from, y, z),
                                  region[0], stream);
    return error;
}
