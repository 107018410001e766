/* What kernels do with images. The fake driver can run those that keep to whole numbers. */
#include "images.h"

#include <math.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const size_t once[] = {1, 1, 1};

void image_types(void)
{
    for (const struct image_kind *kind = image_kinds; kind < image_kinds + IMAGE_KINDS; kind++) {
        char source[1024];
        snprintf(source, sizeof(source),
                 "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
                 "kernel void k(write_only %s to, %s from) {"
                 "    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);"
                 "    write_imagei(to, %s, read_imagei(from, %s).yxzw * get_image_width(to));"
                 "}",
                 kind->name, kind->name, kind->coordinates, kind->coordinates);
        cl_char before[7 * 5 * 4][2];
        cl_char after[7 * 5 * 4][2];
        for (int i = 0; i < 7 * 5 * 4; i++)
            before[i][0] = (cl_char)(i - 70), before[i][1] = (cl_char)(i % 17);
        const cl_image_desc description = description_of(kind);
        cl_mem from = image_of(&description, CL_RG, CL_SIGNED_INT8, CL_MEM_COPY_HOST_PTR, before);
        cl_mem to = image_of(&description, CL_RG, CL_SIGNED_INT8, 0, NULL);
        run_on(kernel_of(source), kind->region, (void *[]){to, from, NULL});
        read_image(to, kind->region, after);
        for (size_t i = 0; i < kind->region[0] * kind->region[1] * kind->region[2]; i++) {
            EQUAL(after[i][0], before[i][1] * 7);
            EQUAL(after[i][1], fmax(-128, fmin(before[i][0] * 7, 127)));
        }
    }
}

/* For each of red, green, blue and alpha: where it is stored, or its value after "#". */
static const struct order {
    cl_channel_order order;
    size_t channels;
    const char *places[4];
} orders[] = {
    {CL_RGBA, 4, {"0", "1", "2", "3"}},       {CL_BGRA, 4, {"2", "1", "0", "3"}},
    {CL_ARGB, 4, {"1", "2", "3", "0"}},       {CL_ABGR, 4, {"3", "2", "1", "0"}},
    {CL_RG, 2, {"0", "1", "#0", "#1"}},       {CL_R, 1, {"0", "#0", "#0", "#1"}},
    {CL_A, 1, {"#0", "#0", "#0", "0"}},       {CL_INTENSITY, 1, {"0", "0", "0", "0"}},
    {CL_LUMINANCE, 1, {"0", "0", "0", "#1"}},
};

/* A pixel's stored bytes, and what each channel reads as. */
struct sample {
    cl_channel_type type;
    size_t width;
    cl_uint stored[4];
    double read[4];
};

/* Reads the pixel and one beyond the edge, and writes the pixel to another image. */
static void try_format(cl_kernel kernel, const struct order *order, const struct sample *sample,
                       double (*number)(cl_uint))
{
    char bytes[16];
    char written[16];
    for (size_t i = 0; i < 4; i++)
        memcpy(bytes + i * sample->width, &sample->stored[i], sample->width);
    cl_mem from = picture_of(1, 1, order->order, sample->type, bytes);
    cl_mem to = picture_of(1, 1, order->order, sample->type, NULL);
    cl_uint seen[2][4];
    cl_mem results = buffer_of(0, sizeof(seen), NULL);
    run_on(kernel, once, (void *[]){results, from, to, NULL});
    read_back(results, sizeof(seen), seen);
    for (int i = 0; i < 4; i++) {
        const char *place = order->places[i];
        const double fixed = *place == '#' ? place[1] - '0' : 0;
        const double wanted = *place == '#' ? fixed : sample->read[*place - '0'];
        EQUAL(fabs(number(seen[0][i]) - wanted) < 1e-6, 1);
        EQUAL(number(seen[1][i]) == fixed, 1);
    }
    read_image(to, once, written);
    EQUAL(memcmp(written, bytes, order->channels * sample->width), 0);
}

static void try_formats(const char *type, const char *suffix, const struct sample *samples,
                        size_t count, double (*number)(cl_uint))
{
    char source[512];
    snprintf(source, sizeof(source),
             "constant sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
             "kernel void k(global %s *v, image2d_t from, write_only image2d_t to) {"
             "    write_image%s(to, (int2)0, v[0] = read_image%s(from, s, (int2)0));"
             "    v[1] = read_image%s(from, s, (int2)(1, 0));"
             "}",
             type, suffix, suffix, suffix);
    cl_kernel kernel = kernel_of(source);
    for (const struct order *order = orders; order < orders + COUNT(orders); order++)
        for (size_t i = 0; i < count; i++)
            if (*suffix == 'f' || (order->order != CL_INTENSITY && order->order != CL_LUMINANCE))
                try_format(kernel, order, &samples[i], number);
}

static double as_signed(cl_uint bits)
{
    return (cl_int)bits;
}

static double as_unsigned(cl_uint bits)
{
    return bits;
}

static double as_float(cl_uint bits)
{
    float number = 0;
    memcpy(&number, &bits, sizeof(number));
    return number;
}

void whole_formats(void)
{
    const struct sample unsigned_ones[] = {
        {CL_UNSIGNED_INT8, 1, {200, 2, 3, 4}, {200, 2, 3, 4}},
        {CL_UNSIGNED_INT16, 2, {60000, 2, 3, 4}, {60000, 2, 3, 4}},
        {CL_UNSIGNED_INT32, 4, {4000000000, 2, 3, 4}, {4000000000, 2, 3, 4}},
    };
    const struct sample signed_ones[] = {
        {CL_SIGNED_INT8, 1, {-100, 2, -3, 4}, {-100, 2, -3, 4}},
        {CL_SIGNED_INT16, 2, {-30000, 2, -3, 4}, {-30000, 2, -3, 4}},
        {CL_SIGNED_INT32, 4, {-2000000000, 2, -3, 4}, {-2000000000, 2, -3, 4}},
    };
    try_formats("uint4", "ui", unsigned_ones, COUNT(unsigned_ones), as_unsigned);
    try_formats("int4", "i", signed_ones, COUNT(signed_ones), as_signed);
}

void float_formats(void)
{
    const struct sample samples[] = {
        {CL_UNORM_INT8, 1, {51, 255, 102, 204}, {0.2, 1, 0.4, 0.8}},
        {CL_UNORM_INT16, 2, {13107, 65535, 26214, 52428}, {0.2, 1, 0.4, 0.8}},
        {CL_SNORM_INT16, 2, {-32767, 32767, 99, -500}, {-1, 1, 99. / 32767, -500. / 32767}},
        {CL_HALF_FLOAT, 2, {0x3800, 0xC000, 0x4200, 0x7BFF}, {0.5, -2, 3, 65504}},
        {CL_FLOAT, 4, {0x3F000000, 0xC0000000, 0x40400000, 0x49800000}, {0.5, -2, 3, 1 << 20}},
    };
    try_formats("float4", "f", samples, COUNT(samples), as_float);
}

/* The texture depends on both, and a kernel may choose either as it runs. */
void chosen_images(void)
{
    const char *source =
        "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;"
        "constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
        "__attribute__((noinline)) int beyond(image2d_t image, sampler_t sampler) {"
        "    return read_imagei(image, sampler, (int2)(9, 0)).x + get_image_dim(image).x;"
        "}"
        "kernel void inner(global int *v, image2d_t a, sampler_t s) { *v = beyond(a, s); }"
        "kernel void k(global int *v, image2d_t a, sampler_t given, image2d_t b) {"
        "    v += get_global_id(0);"
        "    if (*v == 0) *v = beyond(a, edge);"
        "    else if (*v == 1) *v = beyond(b, edge);"
        "    else if (*v == 2) *v = beyond(b, border);"
        "    else inner(v, a, given);"
        "}";
    cl_mem a = picture_of(1, 1, CL_R, CL_SIGNED_INT32, (cl_int[]){10});
    cl_mem b = picture_of(2, 1, CL_R, CL_SIGNED_INT32, (cl_int[]){20, 30});
    for (int round = 0; round < 4; round++) {
        cl_program program = program_of(source);
        OK(clBuildProgram(program, 1, &device, round / 2 ? "-cl-opt-disable" : "", NULL, NULL));
        cl_sampler given = clCreateSampler(context, CL_FALSE,
                                           round % 2 ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE,
                                           CL_FILTER_NEAREST, NULL);
        cl_int v[] = {0, 1, 2, 3};
        cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(v), v);
        run_on(kernel_in(program), (size_t[]){4, 1, 1}, (void *[]){buffer, a, given, b, NULL});
        read_back(buffer, sizeof(v), v);
        EQUAL(memcmp(v, (cl_int[]){11, 32, 2, round % 2 ? 1 : 11}, sizeof(v)), 0);
    }
}

/* Of a row with the values 1, 2, 4 and 8. */
static double pixel_at(int x, cl_addressing_mode addressing)
{
    if (addressing == CL_ADDRESS_REPEAT)
        x &= 3;
    if (addressing == CL_ADDRESS_MIRRORED_REPEAT)
        x = x & 4 ? ~x & 3 : x & 3;
    if (x < 0 || x > 3)
        return addressing == CL_ADDRESS_CLAMP ? 0 : x < 0 ? 1 : 8;
    return 1 << x;
}

static void try_sampler(cl_kernel kernel, cl_mem image, cl_bool normalised,
                        cl_addressing_mode addressing, cl_filter_mode filter)
{
    enum {
        POINTS = 32
    };
    cl_float v[POINTS];
    for (int i = 0; i < POINTS; i++)
        v[i] = (0.5F * (float)i - 5.75F) / (normalised ? 4.0F : 1.0F);
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(v), v);
    cl_sampler sampler = clCreateSampler(context, normalised, addressing, filter, NULL);
    run_on(kernel, (size_t[]){POINTS, 1, 1}, (void *[]){buffer, image, sampler, NULL});
    read_back(buffer, sizeof(v), v);
    for (int i = 0; i < POINTS; i++) {
        const double x = 0.5 * i - 5.75 - (filter == CL_FILTER_LINEAR ? 0.5 : 0);
        const double share = filter == CL_FILTER_LINEAR ? x - floor(x) : 0;
        EQUAL(4 * v[i], 4 * ((1 - share) * pixel_at((int)floor(x), addressing) +
                             share * pixel_at((int)floor(x) + 1, addressing)));
    }
}

void samplers(void)
{
    const char *const places[IMAGE_KINDS] = {"(float2)(*v, 0.5f)", "(float4)(*v, 0.5f, 0.5f, 0)",
                                             "*v", "(float2)(*v, -3)", "(float4)(*v, 0.5f, 9, 0)"};
    for (int i = 0; i < IMAGE_KINDS; i++) {
        char source[256];
        snprintf(source, sizeof(source),
                 "kernel void k(global float *v, %s image, sampler_t s) {"
                 "    v += get_global_id(0), *v = read_imagef(image, s, %s).x;"
                 "}",
                 image_kinds[i].name, places[i]);
        cl_kernel kernel = kernel_of(source);
        const cl_image_desc row = {image_kinds[i].type, 4, 1, 1, .image_array_size = 1};
        cl_mem image =
            image_of(&row, CL_R, CL_FLOAT, CL_MEM_COPY_HOST_PTR, (cl_float[]){1, 2, 4, 8});
        for (cl_addressing_mode mode = CL_ADDRESS_CLAMP_TO_EDGE; mode <= CL_ADDRESS_MIRRORED_REPEAT;
             mode++)
            for (cl_bool normalised = mode >= CL_ADDRESS_REPEAT; normalised <= CL_TRUE;
                 normalised++) {
                try_sampler(kernel, image, normalised, mode, CL_FILTER_NEAREST);
                try_sampler(kernel, image, normalised, mode, CL_FILTER_LINEAR);
            }
    }
}

void images_on_two_gpus(void)
{
    cl_platform_id platform = NULL;
    cl_device_id gpus[2];
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 2, gpus, NULL));
    context = clCreateContext(NULL, 2, gpus, NULL, NULL, NULL);
    cl_program program = program_of("kernel void k(write_only image2d_t to, image2d_t from) {"
                                    "    write_imagei(to, (int2)1, 2 * read_imagei(from, (int2)1));"
                                    "}");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_int pixels[] = {0, 0, 0, 1};
    cl_mem images[] = {picture_of(2, 2, CL_R, CL_SIGNED_INT32, pixels),
                       picture_of(2, 2, CL_R, CL_SIGNED_INT32, pixels)};
    for (int i = 0; i < 5; i++) {
        queue = clCreateCommandQueueWithProperties(context, gpus[i % 2], NULL, NULL);
        run_on(kernel_in(program), once, (void *[]){images[i % 2], images[1 - i % 2], NULL});
        OK(clFinish(queue));
    }
    read_image(images[0], (size_t[]){2, 2, 1}, pixels);
    EQUAL(pixels[3], 32);
}

/* Inside the image and beyond its edge, as integers and as floats. */
void missing_alpha(void)
{
    const cl_channel_order lacking[] = {CL_R, CL_RG};
    cl_kernel kernel = kernel_of("constant sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
                                 "kernel void k(global int *v, image2d_t whole, image2d_t real) {"
                                 "    const int x = get_global_id(0);"
                                 "    v[2 * x] = read_imageui(whole, s, (int2)(x, 0)).w;"
                                 "    v[2 * x + 1] = as_int(read_imagef(real, s, (int2)(x, 0)).w);"
                                 "}");
    for (int i = 0; i < 2; i++) {
        cl_uint pixel[2] = {0};
        cl_int alphas[4] = {0};
        cl_mem result = buffer_of(0, sizeof(alphas), NULL);
        run_on(kernel, (size_t[]){2, 1, 1},
               (void *[]){result, picture_of(1, 1, lacking[i], CL_UNSIGNED_INT32, pixel),
                          picture_of(1, 1, lacking[i], CL_FLOAT, pixel), NULL});
        read_back(result, sizeof(alphas), alphas);
        for (int j = 0; j < 4; j++)
            EQUAL(alphas[j], j % 2 ? 0x3f800000 : 1);
    }
}
