/* Small images of each type, for the tests of images. */
#pragma once

#include "device.h"

#include <stdbool.h>

/* The types, with the region that is all of such an image. The first is 2D. */
enum {
    IMAGE_KINDS = 5,
};
extern const struct image_kind {
    cl_mem_object_type type;
    const char *name, *coordinates; /* in OpenCL C, of the work-item's x, y and z */
    size_t region[3];
} image_kinds[IMAGE_KINDS];
extern const size_t corner[3];

cl_image_desc description_of(const struct image_kind *kind);
cl_mem image_of(const cl_image_desc *description, cl_channel_order order, cl_channel_type type,
                cl_mem_flags flags, void *host);
/* A 2D image with a copy of `pixels`, which may be NULL. */
cl_mem picture_of(size_t width, size_t height, cl_channel_order order, cl_channel_type type,
                  void *pixels);
bool has_format(cl_channel_order order, cl_channel_type type);
void read_image(cl_mem image, const size_t region[3], void *to);
/* Its arguments are images, buffers and samplers, up to a NULL. */
void run_on(cl_kernel kernel, const size_t items[3], void *const *arguments);
