/* The fake driver's arrays, textures and surfaces. A texture gives the nearest pixel at coordinates
 * that are not normalised, and only of channels that need no conversion. */
#include "fake.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIGNED = 0x08,
    HALF = 0x10,
    FLOAT = 0x20,
    SCALED = 0xC0,
    BORDER = 3,
    AS_INTEGER = 1,
    SURFACE_ALLOWED = 2,
    TEXTURE_ALIGNMENT = 512,
};

/* CUDA_RESOURCE_DESC. */
struct resource {
    int type; /* 0 is an array, and 2 a buffer */
    union {
        const struct array *array;
        struct {
            uint64_t address;
            unsigned format, channels;
            size_t size;
        } linear;
    };
};

/* The start of CUDA_TEXTURE_DESC. */
struct sampling {
    int addressing[3], filter;
    unsigned flags;
};

struct object {
    struct array array;
    struct sampling sampling;
};

/* The integers' formats are 1 to 3 without a sign, and 8 to 10 with one. */
static size_t channel_bytes(unsigned format)
{
    if (format >= SCALED)
        return 1 + (format - SCALED) / 3 % 2;
    if (format >= HALF)
        return format == HALF ? 2 : 4;
    return (size_t)1 << (format - (format & SIGNED ? SIGNED : 1));
}

size_t pixel_bytes(const struct array *array)
{
    return array->shape.channels * channel_bytes(array->shape.format);
}

uint64_t byte_in(const struct array *array, size_t x, size_t y, size_t z)
{
    const struct shape *shape = &array->shape;
    return array->address + (z * shape->size[1] + y) * shape->size[0] * pixel_bytes(array) + x;
}

int cuArray3DCreate_v2(struct array **made, const struct shape *shape)
{
    if (!shape->size[1] || !(shape->flags & SURFACE_ALLOWED))
        return INVALID_VALUE;
    struct array array = {*shape, 0};
    array.shape.size[2] = shape->size[2] ?: 1;
    const int status = allocate_on_card(&array.address, byte_in(&array, 0, 0, array.shape.size[2]));
    if (!status)
        *(*made = malloc(sizeof(array))) = array;
    return status;
}

int cuArrayDestroy(struct array *array)
{
    const int status = release_on_card(array->address);
    if (!status)
        free(array);
    return status;
}

int cuTexObjectCreate(struct object **made, const struct resource *resource,
                      const struct sampling *sampling, const void *view)
{
    struct object object = {.sampling = *sampling};
    if (resource->type == 0) {
        object.array = *resource->array;
    } else {
        object.array =
            (struct array){{{0, 1, 1}, resource->linear.format, resource->linear.channels, 0},
                           resource->linear.address};
        object.array.shape.size[0] = resource->linear.size / pixel_bytes(&object.array);
    }
    if (object.array.address % TEXTURE_ALIGNMENT || !memory_at(object.array.address, 1) ||
        (sampling->filter && sampling->flags & AS_INTEGER))
        return INVALID_VALUE;
    const int status = failure_in_context();
    if (!status)
        *(*made = malloc(sizeof(object))) = object;
    return status;
}

int cuSurfObjectCreate(struct object **made, const struct resource *resource)
{
    return cuTexObjectCreate(made, resource, &(struct sampling){0}, NULL);
}

int cuTexObjectDestroy(struct object *object)
{
    free(object);
    return failure();
}

int cuSurfObjectDestroy(struct object *object)
{
    return cuTexObjectDestroy(object);
}

/* NULL outside the image. */
static void *pixel_at(const struct array *array, const int64_t at[3])
{
    for (int i = 0; i < 3; i++)
        if ((uint64_t)at[i] >= array->shape.size[i])
            return NULL;
    return memory_at(byte_in(array, at[0] * pixel_bytes(array), at[1], at[2]), pixel_bytes(array));
}

bool fetch_pixel(const struct object *texture, const int64_t at[3], uint32_t channels[4])
{
    const struct shape *shape = &texture->array.shape;
    if (texture->sampling.filter ||
        texture->sampling.flags != (shape->format == FLOAT ? 0 : AS_INTEGER))
        return false;
    int64_t place[3];
    for (int i = 0; i < 3; i++) {
        const int64_t last = (int64_t)shape->size[i] - 1;
        const int64_t nearest = at[i] < 0 ? 0 : at[i] > last ? last : at[i];
        place[i] = texture->sampling.addressing[i] == BORDER ? at[i] : nearest;
    }
    const char *pixel = pixel_at(&texture->array, place);
    const size_t width = channel_bytes(shape->format);
    const int spare = shape->format & SIGNED ? 32 - 8 * (int)width : 0;
    memset(channels, 0, 4 * sizeof(*channels));
    for (size_t i = 0; pixel && i < shape->channels; i++) {
        memcpy(&channels[i], pixel + i * width, width);
        channels[i] = (uint32_t)((int32_t)(channels[i] << spare) >> spare);
    }
    return true;
}

bool store_pixel(const struct object *surface, const int64_t at[3], const void *bytes, size_t size)
{
    if (size != pixel_bytes(&surface->array) || at[0] % (int64_t)size)
        return false;
    void *pixel = pixel_at(&surface->array, (int64_t[]){at[0] / (int64_t)size, at[1], at[2]});
    if (pixel)
        memcpy(pixel, bytes, size);
    return true;
}

bool convert_pixel(const struct object *surface, const int64_t at[3], const uint32_t channels[4])
{
    const struct shape *shape = &surface->array.shape;
    const size_t width = channel_bytes(shape->format);
    const bool signs = shape->format & SIGNED;
    const int64_t most = ((int64_t)1 << (8 * width - signs)) - 1;
    char *pixel = pixel_at(&surface->array, at);
    for (size_t i = 0; pixel && i < shape->channels; i++) {
        const int64_t value = signs ? (int32_t)channels[i] : (int64_t)channels[i];
        const int64_t held = value > most ? most : value < ~most ? ~most : value;
        memcpy(pixel + i * width, &held, width);
    }
    return shape->format < HALF || shape->format == FLOAT;
}
