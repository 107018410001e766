/* What the host does with images. */
#include "images.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_PIXELS = 7 * 5 * 4,
    /* Pitches with gaps, in pixels of 4 bytes. The second is no multiple of the first. */
    ROW = 9,
    SLICE = 50,
};

/* A part that touches no edge of its image. */
struct part {
    size_t origin[3], region[3];
};

static struct part inner_part(const struct image_kind *kind)
{
    struct part part;
    for (int i = 0; i < 3; i++) {
        part.origin[i] = kind->region[i] > 1;
        part.region[i] = kind->region[i] - 2 * part.origin[i];
    }
    return part;
}

/* Each pixel of the part must be first + x + y * row + z * slice, and each other one 0. */
static void check_part(cl_mem image, const struct image_kind *kind, cl_uint first, size_t row,
                       size_t slice)
{
    const struct part part = inner_part(kind);
    const size_t *all = kind->region;
    cl_uint pixels[MOST_PIXELS];
    read_image(image, all, pixels);
    for (size_t i = 0; i < all[0] * all[1] * all[2]; i++) {
        const size_t x = i % all[0] - part.origin[0];
        const size_t y = i / all[0] % all[1] - part.origin[1];
        const size_t z = i / all[0] / all[1] - part.origin[2];
        const bool inside = x < part.region[0] && y < part.region[1] && z < part.region[2];
        EQUAL(pixels[i], inside ? first + x + y * row + z * slice : 0);
    }
}

static cl_mem blank_image(const struct image_kind *kind, cl_mem_flags flags)
{
    static cl_uint zeros[MOST_PIXELS];
    const cl_image_desc description = description_of(kind);
    return image_of(&description, CL_R, CL_UNSIGNED_INT32, flags | CL_MEM_COPY_HOST_PTR, zeros);
}

void image_copies(void)
{
    cl_uint numbers[4 * SLICE];
    for (cl_uint i = 0; i < 4 * SLICE; i++)
        numbers[i] = 100 + i;
    for (const struct image_kind *kind = image_kinds; kind < image_kinds + IMAGE_KINDS; kind++) {
        const struct part part = inner_part(kind);
        const size_t slice = kind->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? ROW
                             : kind->region[2] > 1                     ? SLICE
                                                                       : 0;
        cl_mem first = blank_image(kind, 0);
        cl_mem second = blank_image(kind, CL_MEM_ALLOC_HOST_PTR);
        cl_mem third = blank_image(kind, 0);
        cl_mem buffer = buffer_of(0, sizeof(numbers), NULL);
        OK(clEnqueueWriteImage(queue, first, CL_FALSE, part.origin, part.region,
                               ROW * sizeof(cl_uint), slice * sizeof(cl_uint), numbers, 0, NULL,
                               NULL));
        OK(clEnqueueCopyImage(queue, first, second, part.origin, corner, part.region, 0, NULL,
                              NULL));
        OK(clEnqueueCopyImageToBuffer(queue, second, buffer, corner, part.region, 8, 0, NULL,
                                      NULL));
        OK(clEnqueueCopyBufferToImage(queue, buffer, third, 8, part.origin, part.region, 0, NULL,
                                      NULL));
        check_part(third, kind, 100, ROW, SLICE);

        /* Within one image. */
        const size_t one[] = {1, 1, 1};
        cl_uint pixel = 0;
        OK(clEnqueueCopyImage(queue, third, third, part.origin, corner, one, 0, NULL, NULL));
        read_image(third, one, &pixel);
        EQUAL(pixel, 100);
    }
}

/* Large enough to be shared among threads, with a row that does not divide their chunks. */
void large_images(void)
{
    const size_t region[] = {2999, 1500, 1};
    const size_t pitch = 3001;
    cl_uint *pixels = malloc(pitch * region[1] * sizeof(*pixels));
    for (cl_uint i = 0; i < pitch * region[1]; i++)
        pixels[i] = i;
    cl_mem image = picture_of(3000, 1502, CL_R, CL_UNSIGNED_INT32, NULL);
    const size_t origin[] = {1, 2, 0};
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, pitch * sizeof(*pixels), 0,
                           pixels, 0, NULL, NULL));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, (pitch - 1) * sizeof(*pixels), 0,
                          pixels, 0, NULL, NULL));
    for (size_t y = 0; y < region[1]; y++)
        for (size_t x = 0; x <= region[0]; x++)
            EQUAL(pixels[y * (pitch - 1) + x], y * (x < region[0] ? pitch : pitch - 1) + x);
    free(pixels);
}

void image_fills(void)
{
    for (const struct image_kind *kind = image_kinds; kind < image_kinds + IMAGE_KINDS; kind++) {
        const struct part part = inner_part(kind);
        cl_mem image = blank_image(kind, 0);
        OK(clEnqueueFillImage(queue, image, (cl_uint[]){9, 1, 2, 3}, part.origin, part.region, 0,
                              NULL, NULL));
        cl_uint pixels[MOST_PIXELS] = {0};
        size_t filled = 0;
        read_image(image, kind->region, pixels);
        for (size_t i = 0; i < MOST_PIXELS; i++)
            filled += pixels[i] == 9;
        EQUAL(filled, part.region[0] * part.region[1] * part.region[2]);
        OK(clEnqueueReadImage(queue, image, CL_TRUE, part.origin, part.region, 0, 0, pixels, 0,
                              NULL, NULL));
        while (filled--)
            EQUAL(pixels[filled], 9);
    }

    const struct {
        cl_channel_order order;
        cl_channel_type type;
        cl_ulong pixel;
    } colours[] = {
        {CL_RGBA, CL_UNORM_INT8, 0x00FF0080},   {CL_BGRA, CL_UNORM_INT8, 0x008000FF},
        {CL_ABGR, CL_UNORM_INT8, 0x8000FF00},   {CL_RGBA, CL_SNORM_INT16, 0x00007FFFC0004000},
        {CL_LUMINANCE, CL_UNORM_INT16, 0x8000}, {CL_R, CL_UNORM_INT8, 0x80},
    };
    const size_t one[] = {1, 1, 1};
    for (size_t i = 0; i < sizeof(colours) / sizeof(*colours); i++) {
        if (i > 1 && !has_format(colours[i].order, colours[i].type))
            continue;
        cl_mem image = picture_of(1, 1, colours[i].order, colours[i].type, NULL);
        OK(clEnqueueFillImage(queue, image, (cl_float[]){0.5F, -0.5F, 1e30F, NAN}, corner, one, 0,
                              NULL, NULL));
        cl_ulong pixel = 0;
        read_image(image, one, &pixel);
        EQUAL(pixel, colours[i].pixel);
    }
}

void image_maps(void)
{
    for (const struct image_kind *kind = image_kinds; kind < image_kinds + IMAGE_KINDS; kind++)
        for (int own = 0; own < 2; own++) {
            static cl_uint memory[MOST_PIXELS];
            memset(memory, 0, sizeof(memory));
            const cl_image_desc description = description_of(kind);
            cl_mem image =
                own ? image_of(&description, CL_R, CL_UNSIGNED_INT32, CL_MEM_USE_HOST_PTR, memory)
                    : blank_image(kind, 0);
            const struct part part = inner_part(kind);
            OK(clEnqueueFillImage(queue, image, (cl_uint[]){1 << 30, 0, 0, 0}, part.origin,
                                  part.region, 0, NULL, NULL));
            size_t row = 0;
            size_t slice = 0;
            cl_int status = 0;
            cl_uint *mapped =
                clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, part.origin,
                                  part.region, &row, &slice, 0, NULL, NULL, &status);
            OK(status);
            for (size_t z = 0; z < part.region[2]; z++)
                for (size_t y = 0; y < part.region[1]; y++)
                    for (size_t x = 0; x < part.region[0]; x++)
                        mapped[x + (y * row + z * slice) / sizeof(*mapped)] += x + 10 * y + 100 * z;
            unmap(image, mapped);
            check_part(image, kind, 1 << 30, 10, 100);
        }
}

static void CL_CALLBACK note_end(cl_mem image, void *ended)
{
    __atomic_store_n((bool *)ended, true, __ATOMIC_SEQ_CST);
}

void image_buffers(void)
{
    cl_ushort numbers[1024];
    for (int i = 0; i < 1024; i++)
        numbers[i] = (cl_ushort)i;
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(numbers), numbers);
    cl_mem half = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){1024, 1024}, NULL);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 8, .buffer = buffer};
    cl_mem front = image_of(&description, CL_RG, CL_UNSIGNED_INT16, 0, NULL);
    description.buffer = half;
    cl_mem back = image_of(&description, CL_R, CL_UNSIGNED_INT16, 0, NULL);

    run_on(kernel_of("kernel void k(write_only image1d_buffer_t to) {"
                     "    write_imageui(to, 2, (uint4)(70000));"
                     "}"),
           (size_t[]){1, 1, 1}, (void *[]){back, NULL});
    run_on(kernel_of(
               "kernel void k(write_only image1d_buffer_t to, image1d_buffer_t from) {"
               "    write_imageui(to, get_global_id(0), read_imageui(from, get_global_id(0)).xwyz);"
               "}"),
           (size_t[]){3, 1, 1}, (void *[]){front, back, NULL});
    read_back(buffer, sizeof(numbers), numbers);
    EQUAL(memcmp(numbers, (cl_ushort[]){512, 1, 513, 1, 65535, 1, 6}, 7 * sizeof(*numbers)), 0);

    size_t row = 0;
    const cl_ushort *mapped =
        clEnqueueMapImage(queue, back, CL_TRUE, CL_MAP_READ, (size_t[]){3, 0, 0},
                          (size_t[]){1, 1, 1}, &row, NULL, 0, NULL, NULL, NULL);
    EQUAL(*mapped, 515);
    EQUAL(row, 8 * sizeof(*mapped));
    unmap(back, (void *)mapped);

    static bool ended;
    OK(clSetMemObjectDestructorCallback(back, note_end, &ended));
    OK(clReleaseMemObject(back));
    OK(clFinish(queue));
    while (!__atomic_load_n(&ended, __ATOMIC_SEQ_CST))
        usleep(100);
}

/* What a queued kernel uses is released, and its memory taken for other things. */
void image_lifetimes(void)
{
    cl_kernel kernel =
        kernel_of("kernel void k(global int *v, image2d_t a, sampler_t s, image1d_buffer_t b) {"
                  "    *v = read_imagei(a, s, (int2)(5, 0)).x + read_imagei(b, 0).x;"
                  "}");
    cl_mem number = number_of(0);
    const cl_image_desc over = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, .buffer = number_of(2)};
    cl_mem view = image_of(&over, CL_R, CL_SIGNED_INT32, 0, NULL);
    cl_mem image = picture_of(1, 1, CL_R, CL_SIGNED_INT32, &(cl_int){40});
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_event gate = user_event();
    OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    run_on(kernel, (size_t[]){1, 1, 1}, (void *[]){number, image, sampler, view, NULL});
    OK(clReleaseSampler(sampler));
    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(view));
    for (int i = 0; i < 20; i++) {
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
        image_of(&over, CL_R, CL_FLOAT, 0, NULL);
        number_of(7);
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(value_of(number), 42);
}

void image_refusals(void)
{
    cl_int status = 0;
    cl_image_desc description = description_of(image_kinds);
    clCreateImage(context, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, &description, NULL,
                  &status);
    EQUAL(status, CL_IMAGE_FORMAT_NOT_SUPPORTED);
    description.image_width = (size_t)1 << 24;
    clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &description, NULL, &status);
    EQUAL(status, CL_INVALID_IMAGE_SIZE);

    cl_uint pixel = 0;
    EQUAL(clEnqueueReadImage(queue, blank_image(&image_kinds[IMAGE_KINDS - 1], 0), CL_TRUE,
                             (size_t[]){0, 0, 4}, (size_t[]){1, 1, 1}, 0, 0, &pixel, 0, NULL, NULL),
          CL_INVALID_VALUE);

    cl_kernel kernel = kernel_of("kernel void k(image2d_t image, sampler_t sampler) {}");
    cl_mem wrong = number_of(0);
    EQUAL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &wrong), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){NULL}), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &(cl_sampler){NULL}), CL_INVALID_SAMPLER);
    clCreateSamplerWithProperties(context, NULL, &status);
    OK(status);
}
