/* OpenCL's images, as CUDA's arrays and as textures over buffers. Call these in a CUDA context. */
#pragma once

#include <CL/cl.h>
#include <cuda.h>

struct pocl_cuda_image;

/* A size that the type does not have is 0. An array's size is its depth. */
struct pocl_cuda_shape {
    cl_mem_object_type type;
    cl_image_format format;
    size_t width, height, depth, pixel_bytes;
};

enum {
    POCL_CUDA_FORMATS = 9 * 11,
};
/* Gives their number. */
unsigned pocl_cuda_list_formats(cl_image_format formats[POCL_CUDA_FORMATS]);

CUresult pocl_cuda_image_create(const struct pocl_cuda_shape *shape, struct pocl_cuda_image **made);
/* The image of that shape over a buffer's bytes. It is kept in the list `views`. */
CUresult pocl_cuda_image_view(const struct pocl_cuda_shape *shape, CUdeviceptr bytes,
                              struct pocl_cuda_image **views, struct pocl_cuda_image **view);
/* One image, a list of views, or NULL. */
void pocl_cuda_image_destroy(struct pocl_cuda_image *image);

/* What kernel/cuda/images.cl asks for by that name. */
CUresult pocl_cuda_image_fact(struct pocl_cuda_image *image, const char *name, unsigned sampler,
                              cl_ulong *value);

const struct pocl_cuda_shape *pocl_cuda_image_shape(const struct pocl_cuda_image *image);
CUarray pocl_cuda_image_array(const struct pocl_cuda_image *image);
