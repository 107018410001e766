/* Copies to, from and between images that are arrays. Origins and regions are OpenCL's. */
#pragma once

#include "pocl-images.h"

/* One end of a copy. */
struct pocl_cuda_pixels {
    const struct pocl_cuda_image *image;
    const size_t *origin;
    /* With no image, memory that begins with the first pixel. A pitch of 0 leaves no gaps. */
    CUmemorytype type;
    const char *first;
    size_t row_pitch, slice_pitch;
};

CUresult pocl_cuda_copy_pixels(CUstream stream, struct pocl_cuda_pixels to,
                               struct pocl_cuda_pixels from, const size_t region[3]);
CUresult pocl_cuda_fill_pixels(CUstream stream, struct pocl_cuda_pixels to, const void *pixel,
                               const size_t region[3]);
/* All of an image, to its like on another GPU. */
CUresult pocl_cuda_move_image(CUstream stream, const struct pocl_cuda_image *to,
                              CUcontext to_context, const struct pocl_cuda_image *from,
                              CUcontext from_context);
/* The region that is all of an image. */
void pocl_cuda_whole_region(const struct pocl_cuda_image *image, size_t region[3]);
