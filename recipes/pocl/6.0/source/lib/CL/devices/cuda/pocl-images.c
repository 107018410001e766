#include "pocl-images.h"

#include "pocl-image-facts.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

struct pocl_cuda_image {
    struct pocl_cuda_shape shape;
    CUarray array;
    CUdeviceptr bytes; /* of a view, which has no array */
    /* Each is made when a kernel first asks for it. */
    CUsurfObject surface;
    CUtexObject textures[POCL_CUDA_SAMPLER_BITS + 1];
    struct pocl_cuda_image *next_view;
};

static const cl_channel_order orders[] = {
    CL_RGBA, CL_BGRA, CL_ARGB, CL_ABGR, CL_RG, CL_R, CL_A, CL_INTENSITY, CL_LUMINANCE,
};

/* CL_SNORM_INT8 is left out, as the unit filters it too coarsely. */
static const struct channel {
    cl_channel_type type;
    CUarray_format format;
    unsigned bytes;
    bool whole; /* it is read as an integer */
    /* A surface scales only CUDA 11.5's formats. Those for 2 and 4 channels follow this one. */
    unsigned scaled;
} channels[] = {
    {CL_UNORM_INT8, CU_AD_FORMAT_UNSIGNED_INT8, 1, false, 0xC0},
    {CL_UNORM_INT16, CU_AD_FORMAT_UNSIGNED_INT16, 2, false, 0xC3},
    {CL_SNORM_INT16, CU_AD_FORMAT_SIGNED_INT16, 2, false, 0xC9},
    {CL_HALF_FLOAT, CU_AD_FORMAT_HALF, 2, false, 0},
    {CL_FLOAT, CU_AD_FORMAT_FLOAT, 4, false, 0},
    {CL_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT8, 1, true, 0},
    {CL_UNSIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT16, 2, true, 0},
    {CL_UNSIGNED_INT32, CU_AD_FORMAT_UNSIGNED_INT32, 4, true, 0},
    {CL_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT8, 1, true, 0},
    {CL_SIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16, 2, true, 0},
    {CL_SIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32, 4, true, 0},
};

static pthread_mutex_t images_lock = PTHREAD_MUTEX_INITIALIZER;

unsigned pocl_cuda_list_formats(cl_image_format formats[POCL_CUDA_FORMATS])
{
    unsigned count = 0;
    for (const cl_channel_order *order = orders; order < orders + COUNT_OF(orders); order++)
        for (size_t i = 0; i < COUNT_OF(channels); i++)
            if (!channels[i].whole || (*order != CL_INTENSITY && *order != CL_LUMINANCE))
                formats[count++] = (cl_image_format){*order, channels[i].type};
    return count;
}

static const struct channel *channel_of(const struct pocl_cuda_shape *shape)
{
    const struct channel *channel = channels;
    while (channel->type != shape->format.image_channel_data_type)
        channel++;
    return channel;
}

const struct pocl_cuda_shape *pocl_cuda_image_shape(const struct pocl_cuda_image *image)
{
    return &image->shape;
}

CUarray pocl_cuda_image_array(const struct pocl_cuda_image *image)
{
    return image->array;
}

CUresult pocl_cuda_image_create(const struct pocl_cuda_shape *shape, struct pocl_cuda_image **made)
{
    const bool layered = shape->depth && shape->type != CL_MEM_OBJECT_IMAGE3D;
    const struct channel *channel = channel_of(shape);
    const unsigned count = shape->pixel_bytes / channel->bytes;
    const CUDA_ARRAY3D_DESCRIPTOR wanted = {
        .Width = shape->width,
        .Height = shape->height ?: 1,
        .Depth = shape->depth,
        .Format = channel->scaled && !layered ? channel->scaled + count / 2 : channel->format,
        .NumChannels = count,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST | (layered ? CUDA_ARRAY3D_LAYERED : 0),
    };
    struct pocl_cuda_image *image = calloc(1, sizeof(*image));
    const CUresult error =
        image ? cuArray3DCreate(&image->array, &wanted) : CUDA_ERROR_OUT_OF_MEMORY;
    if (error) {
        free(image);
        return error;
    }
    image->shape = *shape;
    *made = image;
    return CUDA_SUCCESS;
}

static bool is_view_of(const struct pocl_cuda_image *view, const struct pocl_cuda_shape *shape,
                       CUdeviceptr bytes)
{
    return view->bytes == bytes && view->shape.width == shape->width &&
           memcmp(&view->shape.format, &shape->format, sizeof(shape->format)) == 0;
}

CUresult pocl_cuda_image_view(const struct pocl_cuda_shape *shape, CUdeviceptr bytes,
                              struct pocl_cuda_image **views, struct pocl_cuda_image **view)
{
    pthread_mutex_lock(&images_lock);
    struct pocl_cuda_image *found = *views;
    while (found && !is_view_of(found, shape, bytes))
        found = found->next_view;
    if (!found && (found = malloc(sizeof(*found)))) {
        *found = (struct pocl_cuda_image){.shape = *shape, .bytes = bytes, .next_view = *views};
        *views = found;
    }
    pthread_mutex_unlock(&images_lock);
    *view = found;
    return found ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

void pocl_cuda_image_destroy(struct pocl_cuda_image *image)
{
    for (struct pocl_cuda_image *next; image; image = next) {
        for (size_t i = 0; i < COUNT_OF(image->textures); i++)
            if (image->textures[i])
                cuTexObjectDestroy(image->textures[i]);
        if (image->surface)
            cuSurfObjectDestroy(image->surface);
        if (image->array)
            cuArrayDestroy(image->array);
        next = image->next_view;
        free(image);
    }
}

static CUDA_RESOURCE_DESC resource_of(const struct pocl_cuda_image *image)
{
    const struct pocl_cuda_shape *shape = &image->shape;
    CUDA_RESOURCE_DESC resource;
    memset(&resource, 0, sizeof(resource));
    resource.resType = image->array ? CU_RESOURCE_TYPE_ARRAY : CU_RESOURCE_TYPE_LINEAR;
    if (image->array) {
        resource.res.array.hArray = image->array;
    } else {
        resource.res.linear.devPtr = image->bytes;
        resource.res.linear.format = channel_of(shape)->format;
        resource.res.linear.numChannels = shape->pixel_bytes / channel_of(shape)->bytes;
        resource.res.linear.sizeInBytes = shape->width * shape->pixel_bytes;
    }
    return resource;
}

static CUresult make_texture(struct pocl_cuda_image *image, unsigned sampler)
{
    /* In the order of OpenCL C's constants: none, to the edge, clamp, repeat, mirrored. */
    static const CUaddress_mode modes[POCL_CUDA_ADDRESSING / 2 + 1] = {
        CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP,  CU_TR_ADDRESS_MODE_BORDER,
        CU_TR_ADDRESS_MODE_WRAP,  CU_TR_ADDRESS_MODE_MIRROR,
    };
    const CUaddress_mode mode = modes[(sampler & POCL_CUDA_ADDRESSING) / 2];
    const bool whole = channel_of(&image->shape)->whole;
    const CUDA_RESOURCE_DESC resource = resource_of(image);
    const CUDA_TEXTURE_DESC texture = {
        .addressMode = {mode, mode, mode},
        .filterMode = sampler & POCL_CUDA_LINEAR && !whole ? CU_TR_FILTER_MODE_LINEAR
                                                           : CU_TR_FILTER_MODE_POINT,
        .flags = (whole ? CU_TRSF_READ_AS_INTEGER : 0) |
                 (sampler & POCL_CUDA_NORMALISED ? CU_TRSF_NORMALIZED_COORDINATES : 0),
    };
    CUtexObject made = 0;
    const CUresult error = cuTexObjectCreate(&made, &resource, &texture, NULL);
    image->textures[sampler] = error ? 0 : made;
    return error;
}

static CUresult make_surface(struct pocl_cuda_image *image)
{
    const CUDA_RESOURCE_DESC resource = resource_of(image);
    CUsurfObject made = 0;
    const CUresult error = cuSurfObjectCreate(&made, &resource);
    image->surface = error ? 0 : made;
    return error;
}

CUresult pocl_cuda_image_fact(struct pocl_cuda_image *image, const char *name, unsigned sampler,
                              cl_ulong *value)
{
    sampler &= POCL_CUDA_SAMPLER_BITS;
    CUresult error = CUDA_SUCCESS;
    pthread_mutex_lock(&images_lock);
    if (strcmp(name, "texture") == 0 && !image->textures[sampler])
        error = make_texture(image, sampler);
    if (strcmp(name, "surface") == 0 && image->array && !image->surface)
        error = make_surface(image);
    const struct {
        const char *name;
        cl_ulong value;
    } facts[] = {
        {"texture", image->textures[sampler]},
        {"surface", image->array ? image->surface : image->bytes},
        {"order", image->shape.format.image_channel_order},
        {"type", image->shape.format.image_channel_data_type},
        {"bytes", image->shape.pixel_bytes},
        {"width", image->shape.width},
        {"height", image->shape.height},
        {"depth", image->shape.depth},
    };
    pthread_mutex_unlock(&images_lock);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (strcmp(name, facts[i].name) == 0) {
            *value = facts[i].value;
            return error;
        }
    return CUDA_ERROR_NOT_FOUND;
}
