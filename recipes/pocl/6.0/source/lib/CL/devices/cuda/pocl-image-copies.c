#include "pocl-image-copies.h"

#include "pocl-transfers.h"
#include "pocl-wide-fill.h"

#include <stdbool.h>

#define AT(in, start, y, z)                                                                        \
    ((struct pocl_cuda_pixels){                                                                    \
        .image = (in), .origin = (size_t[]){(start)[0], (start)[1] + (y), (start)[2] + (z)}})

enum {
    BAND_BYTES = 16 << 20, /* more than any row */
};

/* A place as CUDA names it. */
struct corner {
    CUmemorytype type;
    CUarray array;
    size_t x, y, z;
    const char *bytes;
    size_t pitch, height;
};

/* OpenCL counts its layers as rows. */
static bool is_1d_array(const struct pocl_cuda_image *image)
{
    return image && pocl_cuda_image_shape(image)->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

static struct corner corner_of(const struct pocl_cuda_pixels *pixels, size_t y, size_t z)
{
    if (!pixels->image)
        return (struct corner){
            .type = pixels->type,
            .bytes = pixels->first + y * pixels->row_pitch + z * pixels->slice_pitch,
            .pitch = pixels->row_pitch,
            .height = pixels->slice_pitch / pixels->row_pitch,
        };
    y += pixels->origin[1];
    z += pixels->origin[2];
    return (struct corner){
        .type = CU_MEMORYTYPE_ARRAY,
        .array = pocl_cuda_image_array(pixels->image),
        .x = pixels->origin[0] * pocl_cuda_image_shape(pixels->image)->pixel_bytes,
        .y = is_1d_array(pixels->image) ? 0 : y,
        .z = is_1d_array(pixels->image) ? y : z,
    };
}

static CUresult copy_box(CUstream stream, struct corner to, struct corner from, size_t row_bytes,
                         size_t rows, size_t slices)
{
    const CUDA_MEMCPY3D box = {
        .srcMemoryType = from.type,
        .srcArray = from.array,
        .srcXInBytes = from.x,
        .srcY = from.y,
        .srcZ = from.z,
        .srcHost = from.bytes,
        .srcDevice = (CUdeviceptr)from.bytes,
        .srcPitch = from.pitch,
        .srcHeight = from.height,
        .dstMemoryType = to.type,
        .dstArray = to.array,
        .dstXInBytes = to.x,
        .dstY = to.y,
        .dstZ = to.z,
        .dstHost = (char *)to.bytes,
        .dstDevice = (CUdeviceptr)to.bytes,
        .dstPitch = to.pitch,
        .dstHeight = to.height,
        .WidthInBytes = row_bytes,
        .Height = rows,
        .Depth = slices,
    };
    return pocl_cuda_transfer_box(stream, &box);
}

static void settle_pitches(struct pocl_cuda_pixels *memory, bool by_layers, size_t row_bytes,
                           size_t rows)
{
    memory->row_pitch = (by_layers ? memory->slice_pitch : 0) ?: memory->row_pitch ?: row_bytes;
    if (memory->slice_pitch < memory->row_pitch * rows)
        memory->slice_pitch = memory->row_pitch * rows;
}

static CUresult copy_region(CUstream stream, struct pocl_cuda_pixels to,
                            struct pocl_cuda_pixels from, const size_t region[3])
{
    const size_t row_bytes = region[0] * pocl_cuda_image_shape(to.image ?: from.image)->pixel_bytes;
    const bool by_layers = is_1d_array(to.image) || is_1d_array(from.image);
    settle_pitches(&to, by_layers, row_bytes, region[1]);
    settle_pitches(&from, by_layers, row_bytes, region[1]);
    /* CUDA's slices are whole rows apart. */
    const bool uneven = to.slice_pitch % to.row_pitch || from.slice_pitch % from.row_pitch;
    const size_t rows = by_layers ? 1 : region[1];
    const size_t slices = uneven ? 1 : region[2];
    CUresult error = CUDA_SUCCESS;
    for (size_t z = 0; z < region[2] && !error; z += slices)
        for (size_t y = 0; y < region[1] && !error; y += rows)
            error = copy_box(stream, corner_of(&to, y, z), corner_of(&from, y, z), row_bytes, rows,
                             slices);
    return error;
}

/* Copies a region in bands of rows, through a buffer. They come from `from`, or are all `pixel`. */
static CUresult copy_in_bands(CUstream stream, struct pocl_cuda_pixels to, const size_t *from,
                              const void *pixel, const size_t region[3])
{
    const size_t pixel_bytes = pocl_cuda_image_shape(to.image)->pixel_bytes;
    const size_t row_bytes = region[0] * pixel_bytes;
    const size_t rows = BAND_BYTES / row_bytes < region[1] ? BAND_BYTES / row_bytes : region[1];
    CUdeviceptr buffer = 0;
    CUresult error = cuMemAlloc(&buffer, rows * row_bytes);
    if (error)
        return error;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): only CUDA follows it */
    const struct pocl_cuda_pixels band = {.type = CU_MEMORYTYPE_DEVICE, .first = (char *)buffer};
    if (!from)
        error = pocl_cuda_wide_fill(stream, buffer, rows * row_bytes, pixel, pixel_bytes);
    for (size_t z = 0; z < region[2] && !error; z++)
        for (size_t y = 0; y < region[1] && !error; y += rows) {
            const size_t part[] = {region[0], rows < region[1] - y ? rows : region[1] - y, 1};
            if (from)
                error = copy_region(stream, band, AT(to.image, from, y, z), part);
            error = error ?: copy_region(stream, AT(to.image, to.origin, y, z), band, part);
        }
    const CUresult waited = cuStreamSynchronize(stream);
    cuMemFree(buffer);
    return error ?: waited;
}

static bool is_empty(const size_t region[3])
{
    return !region[0] || !region[1] || !region[2];
}

CUresult pocl_cuda_copy_pixels(CUstream stream, struct pocl_cuda_pixels to,
                               struct pocl_cuda_pixels from, const size_t region[3])
{
    if (is_empty(region))
        return CUDA_SUCCESS;
    /* The driver skips a copy between two layers of one array. */
    return to.image == from.image ? copy_in_bands(stream, to, from.origin, NULL, region)
                                  : copy_region(stream, to, from, region);
}

CUresult pocl_cuda_fill_pixels(CUstream stream, struct pocl_cuda_pixels to, const void *pixel,
                               const size_t region[3])
{
    return is_empty(region) ? CUDA_SUCCESS : copy_in_bands(stream, to, NULL, pixel, region);
}

CUresult pocl_cuda_move_image(CUstream stream, const struct pocl_cuda_image *to,
                              CUcontext to_context, const struct pocl_cuda_image *from,
                              CUcontext from_context)
{
    const struct pocl_cuda_shape *shape = pocl_cuda_image_shape(to);
    const CUDA_MEMCPY3D_PEER box = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY,
        .srcArray = pocl_cuda_image_array(from),
        .srcContext = from_context,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = pocl_cuda_image_array(to),
        .dstContext = to_context,
        .WidthInBytes = shape->width * shape->pixel_bytes,
        .Height = shape->height ?: 1,
        .Depth = shape->depth ?: 1,
    };
    return cuMemcpy3DPeerAsync(&box, stream);
}

void pocl_cuda_whole_region(const struct pocl_cuda_image *image, size_t region[3])
{
    const struct pocl_cuda_shape *shape = pocl_cuda_image_shape(image);
    region[0] = shape->width;
    region[1] = is_1d_array(image) ? shape->depth : shape->height ?: 1;
    region[2] = is_1d_array(image) ? 1 : shape->depth ?: 1;
}
