#include "images.h"

const struct image_kind image_kinds[] = {
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", "(int2)(x, y)", {7, 5, 1}},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", "(int4)(x, y, z, 0)", {7, 5, 4}},
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t", "x", {7, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", "(int2)(x, y)", {7, 5, 1}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", "(int4)(x, y, z, 0)", {7, 5, 4}},
};
const size_t corner[3];

cl_image_desc description_of(const struct image_kind *kind)
{
    return (cl_image_desc){
        .image_type = kind->type,
        .image_width = kind->region[0],
        .image_height = kind->region[1],
        .image_depth = kind->region[2],
        .image_array_size = kind->region[kind->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2],
    };
}

cl_mem image_of(const cl_image_desc *description, cl_channel_order order, cl_channel_type type,
                cl_mem_flags flags, void *host)
{
    cl_int status = 0;
    cl_mem image =
        clCreateImage(context, flags, &(cl_image_format){order, type}, description, host, &status);
    OK(status);
    return image;
}

cl_mem picture_of(size_t width, size_t height, cl_channel_order order, cl_channel_type type,
                  void *pixels)
{
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, .image_height = height};
    return image_of(&description, order, type, pixels ? CL_MEM_COPY_HOST_PTR : 0, pixels);
}

bool has_format(cl_channel_order order, cl_channel_type type)
{
    cl_image_format formats[256];
    cl_uint count = 0;
    OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 256, formats, &count));
    for (cl_uint i = 0; i < count; i++)
        if (formats[i].image_channel_order == order && formats[i].image_channel_data_type == type)
            return true;
    return false;
}

void read_image(cl_mem image, const size_t region[3], void *to)
{
    OK(clEnqueueReadImage(queue, image, CL_TRUE, corner, region, 0, 0, to, 0, NULL, NULL));
}

void run_on(cl_kernel kernel, const size_t items[3], void *const *arguments)
{
    for (cl_uint i = 0; arguments[i]; i++)
        OK(clSetKernelArg(kernel, i, sizeof(*arguments), &arguments[i]));
    OK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, items, NULL, 0, NULL, NULL));
}
