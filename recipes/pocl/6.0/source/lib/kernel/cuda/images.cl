/* Images, on the texture and surface units. CUDA tells those nothing of the channels' order, so
 * that is done here. An image of one dimension has a height of 1. */
#include "overloads.h"

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

/* pocl-image-facts.cc answers these. */
#define DECLARE_FACT(NAME, ...)                                                                    \
    ulong __pocl_cuda_image_##NAME(__VA_ARGS__) __attribute__((const, nothrow))
DECLARE_FACT(texture, ulong image, ulong sampler);
DECLARE_FACT(surface, ulong image); /* over a buffer, its address */
DECLARE_FACT(width, ulong image);
DECLARE_FACT(height, ulong image);
DECLARE_FACT(depth, ulong image); /* or an array's size */
DECLARE_FACT(order, ulong image);
DECLARE_FACT(type, ulong image);
DECLARE_FACT(bytes, ulong image); /* of a pixel */

#define TOKEN(object) __builtin_astype(object, ulong)
#define FACT(NAME) ((int)__pocl_cuda_image_##NAME(TOKEN(image)))

/* An order is a bit, and a set of them a mask. */
#define IS(ORDER) (1U << (CLK_##ORDER - CLK_R))
#define ORDER_BIT (1U << (FACT(order) - CLK_R))

/* pocl-channel-orders.c may make 0 of this. */
static uint __pocl_unless_plain(uint order)
{
    __asm__("and.b32 %0, %0, 0xffffffff; // orders" : "+r"(order));
    return order;
}

/* LLVM would make a branch of this, which keeps reads from overlapping. */
static uint __pocl_choose(uint order, uint orders, uint if_among, uint otherwise)
{
    uint chosen;
    __asm__("slct.b32.s32 %0, %1, %2, %3;"
            : "=r"(chosen)
            : "r"(otherwise), "r"(if_among), "r"(-(order & orders)));
    return chosen;
}

/* The unit gives 0 for a channel that is not stored. */
static uint4 __pocl_to_rgba(uint4 stored, uint any_order, uint one)
{
    const uint order = __pocl_unless_plain(any_order);
    const uint turned = IS(ARGB) | IS(ABGR) | IS(A);
    const uint swapped = IS(BGRA) | IS(ABGR);
    const uint grey = IS(LUMINANCE) | IS(INTENSITY);
    const uint first = __pocl_choose(order, turned, stored.y, stored.x);
    const uint second = __pocl_choose(order, turned, stored.z, stored.y);
    const uint third = __pocl_choose(order, turned, stored.w, stored.z);
    const uint alpha = __pocl_choose(order, turned | grey, stored.x, stored.w);
    return (uint4)(__pocl_choose(order, swapped, third, first),
                   __pocl_choose(order, grey, first, second),
                   __pocl_choose(order, swapped | grey, first, third),
                   __pocl_choose(any_order, IS(R) | IS(RG) | IS(LUMINANCE), one, alpha));
}

static uint4 __pocl_from_rgba(uint4 colour, uint any_order)
{
    const uint order = __pocl_unless_plain(any_order);
    const uint turned = IS(ARGB) | IS(ABGR);
    const uint swapped = IS(BGRA) | IS(ABGR);
    const uint first = __pocl_choose(order, swapped, colour.z, colour.x);
    const uint third = __pocl_choose(order, swapped, colour.x, colour.z);
    return (uint4)(__pocl_choose(order, turned | IS(A), colour.w, first),
                   __pocl_choose(order, turned, first, colour.y),
                   __pocl_choose(order, turned, colour.y, third),
                   __pocl_choose(order, turned, third, colour.w));
}

static int _CL_OVERLOADABLE __pocl_layer(int coordinate, int layers)
{
    return clamp(coordinate, 0, layers - 1);
}

static int _CL_OVERLOADABLE __pocl_layer(float coordinate, int layers)
{
    return __pocl_layer(convert_int_sat_rte(coordinate), layers);
}

/* Reading. Each kind of image has its instruction's geometry, coordinates and operands. */

#define AT_2D(X, Y) "2d", "f32", "%5, %6", "f"(X), "f"(Y)
#define AT_LAYER(X, Y, LAYER)                                                                      \
    "a2d", "f32", "%5, %6, %7, %7", "r"(__pocl_layer(LAYER, FACT(depth))), "f"(X), "f"(Y)
#define AT_image1d_t AT_2D((float)at, 0.5F)
#define AT_image2d_t AT_2D((float)at.x, (float)at.y)
#define AT_image3d_t                                                                               \
    "3d", "f32", "%5, %6, %7, %7", "f"((float)at.x), "f"((float)at.y), "f"((float)at.z)
#define AT_image1d_array_t AT_LAYER((float)at.x, 0.5F, at.y)
#define AT_image2d_array_t AT_LAYER((float)at.x, (float)at.y, at.z)
#define AT_image1d_buffer_t "1d", "s32", "%5", "r"(at)

#define TEX(TYPE, GEOMETRY, COORDINATES, PLACES, ...)                                              \
    __asm__("tex." GEOMETRY ".v4." TYPE "." COORDINATES " {%0, %1, %2, %3}, [%4, {" PLACES "}];"   \
            : "=r"(x), "=r"(y), "=r"(z), "=r"(w)                                                   \
            : "l"(texture), __VA_ARGS__)
#define TEX_AT(...) TEX(__VA_ARGS__)
#define READ(R, NAME, TYPE, ONE, FROM_BITS, IMAGE, SAMPLER, ...)                                   \
    R _CL_OVERLOADABLE NAME(read_only IMAGE image, __VA_ARGS__)                                    \
    {                                                                                              \
        const ulong texture = __pocl_cuda_image_texture(TOKEN(image), SAMPLER);                    \
        uint x, y, z, w;                                                                           \
        TEX_AT(TYPE, AT_##IMAGE);                                                                  \
        return FROM_BITS(__pocl_to_rgba((uint4)(x, y, z, w), ORDER_BIT, as_uint(ONE)));            \
    }
#define HALVES_OF(bits) convert_half4(as_float4(bits))
#define READS(...)                                                                                 \
    READ(float4, read_imagef, "f32", 1.0F, as_float4, __VA_ARGS__)                                 \
    READ(half4, read_imageh, "f32", 1.0F, HALVES_OF, __VA_ARGS__)                                  \
    READ(int4, read_imagei, "s32", 1, as_int4, __VA_ARGS__)                                        \
    READ(uint4, read_imageui, "u32", 1, as_uint4, __VA_ARGS__)
#define SAMPLED_READS(IMAGE, N)                                                                    \
    READS(IMAGE, CLK_ADDRESS_NONE, int##N at)                                                      \
    READS(IMAGE, TOKEN(sampler), sampler_t sampler, int##N at)                                     \
    READS(IMAGE, TOKEN(sampler), sampler_t sampler, float##N at)

READS(image1d_buffer_t, CLK_ADDRESS_NONE, int at);
SAMPLED_READS(image1d_t, );
SAMPLED_READS(image2d_t, 2);
SAMPLED_READS(image3d_t, 4);
SAMPLED_READS(image1d_array_t, 2);
SAMPLED_READS(image2d_array_t, 4);

/* Writing to an array of images, or over a buffer. PTX stores only plain bytes there, which are at
 * the start of a uint4. */

static uint4 __pocl_pack_8(uint4 channels)
{
    const uint4 low = channels & 0xFFU;
    return (uint4)(low.x | low.y << 8 | low.z << 16 | low.w << 24, 0, 0, 0);
}

static uint4 __pocl_pack_16(uint4 channels)
{
    const uint4 low = channels & 0xFFFFU;
    return (uint4)(low.x | low.y << 16, low.z | low.w << 16, 0, 0);
}

static uint4 __pocl_pack_unsigned(uint4 channels, int type)
{
    if (type == CLK_UNSIGNED_INT8)
        return __pocl_pack_8(min(channels, (uint)UCHAR_MAX));
    if (type == CLK_UNSIGNED_INT16)
        return __pocl_pack_16(min(channels, (uint)USHRT_MAX));
    return channels;
}

static uint4 __pocl_pack_signed(uint4 channels, int type)
{
    if (type == CLK_SIGNED_INT8)
        return __pocl_pack_8(as_uint4(clamp(as_int4(channels), CHAR_MIN, CHAR_MAX)));
    if (type == CLK_SIGNED_INT16)
        return __pocl_pack_16(as_uint4(clamp(as_int4(channels), SHRT_MIN, SHRT_MAX)));
    return channels;
}

static uint4 __pocl_pack_floats(uint4 channels, int type)
{
    const float4 colour = as_float4(channels);
    if (type == CLK_FLOAT)
        return channels;
    /* It rounds as the unit does. */
    if (type == CLK_HALF_FLOAT)
        return (uint4)(as_uint2(convert_half4_rtz(colour)), 0, 0);
    const bool narrow = type == CLK_UNORM_INT8;
    const bool signs = type == CLK_SNORM_INT16;
    const int most = (narrow ? UCHAR_MAX : USHRT_MAX) >> signs;
    const int4 whole = clamp(convert_int4_sat_rte(colour * (float)most), signs ? ~most : 0, most);
    return narrow ? __pocl_pack_8(as_uint4(whole)) : __pocl_pack_16(as_uint4(whole));
}

#define SUST(TYPE, VALUES, KIND, T)                                                                \
    __asm__ volatile("sust.b.a2d" TYPE ".zero [%0, {%3, %1, %2, %2}], {" VALUES "};"               \
                     :                                                                             \
                     : "l"(surface), "r"(at.x * bytes), "r"(at.y), "r"(at.z), KIND((T)pixel.x),    \
                       "r"(pixel.y), "r"(pixel.z), "r"(pixel.w))
static void __pocl_store_layer(ulong surface, int3 at, uint4 pixel, int bytes)
{
    if (bytes == 16)
        SUST(".v4.b32", "%4, %5, %6, %7", "r", uint);
    else if (bytes == 8)
        SUST(".v2.b32", "%4, %5", "r", uint);
    else if (bytes == 4)
        SUST(".b32", "%4", "r", uint);
    else if (bytes == 2)
        SUST(".b16", "%4", "h", ushort);
    else
        SUST(".b8", "%4", "h", ushort);
}

static void __pocl_store_linear(ulong address, int3 at, uint4 pixel, int bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): each fact is a number */
    global void *row = (global void *)address;
    if (bytes == 16)
        ((global uint4 *)row)[at.x] = pixel;
    else if (bytes == 8)
        ((global uint2 *)row)[at.x] = pixel.xy;
    else if (bytes == 4)
        ((global uint *)row)[at.x] = pixel.x;
    else if (bytes == 2)
        ((global ushort *)row)[at.x] = pixel.x;
    else
        ((global uchar *)row)[at.x] = pixel.x;
}

#define PACKED(PACK, STORE, INSIDE, ...)                                                           \
    if (INSIDE)                                                                                    \
    STORE(surface, (int3)(__VA_ARGS__), PACK(channels, FACT(type)), FACT(bytes))

/* Writing to any other image, where the unit converts. What lies outside is dropped. */

#define CONVERTED(PACK, GEOMETRY, PLACES, X, Y, Z)                                                 \
    __asm__ volatile("sust.p." GEOMETRY ".v4.b32.zero [%0, {" PLACES "}], {%4, %5, %6, %7};"       \
                     :                                                                             \
                     : "l"(surface), "r"(X), "r"(Y), "r"(Z), "r"(channels.x), "r"(channels.y),     \
                       "r"(channels.z), "r"(channels.w))

#define WRITE(C, NAME, TO_BITS, PACK, IMAGE, N, HOW, ...)                                          \
    void _CL_OVERLOADABLE NAME(write_only IMAGE image, int##N at, C colour)                        \
    {                                                                                              \
        const ulong surface = __pocl_cuda_image_surface(TOKEN(image));                             \
        const uint4 channels = __pocl_from_rgba(TO_BITS(colour), ORDER_BIT);                       \
        HOW(PACK, __VA_ARGS__);                                                                    \
    }
#define BITS_OF_HALVES(colour) as_uint4(convert_float4(colour))
#define WRITES(...)                                                                                \
    WRITE(float4, write_imagef, as_uint4, __pocl_pack_floats, __VA_ARGS__)                         \
    WRITE(half4, write_imageh, BITS_OF_HALVES, __pocl_pack_floats, __VA_ARGS__)                    \
    WRITE(int4, write_imagei, as_uint4, __pocl_pack_signed, __VA_ARGS__)                           \
    WRITE(uint4, write_imageui, as_uint4, __pocl_pack_unsigned, __VA_ARGS__)

WRITES(image1d_t, , CONVERTED, "2d", "%1, %2", at, 0, 0);
WRITES(image2d_t, 2, CONVERTED, "2d", "%1, %2", at.x, at.y, 0);
WRITES(image3d_t, 4, CONVERTED, "3d", "%1, %2, %3, %3", at.x, at.y, at.z);
WRITES(image1d_array_t, 2, PACKED, __pocl_store_layer, true, at.x, 0, at.y);
WRITES(image2d_array_t, 4, PACKED, __pocl_store_layer, true, at.xyz);
WRITES(image1d_buffer_t, , PACKED, __pocl_store_linear, (uint)at < (uint)FACT(width), at, 0, 0);

/* Queries. */

#define QUERY(R, NAME, IMAGE, ...)                                                                 \
    R _CL_OVERLOADABLE NAME(read_only IMAGE image)                                                 \
    {                                                                                              \
        return (R)(__VA_ARGS__);                                                                   \
    }                                                                                              \
    R _CL_OVERLOADABLE NAME(write_only IMAGE image)                                                \
    {                                                                                              \
        return (R)(__VA_ARGS__);                                                                   \
    }
#define QUERIES_1D(IMAGE)                                                                          \
    QUERY(int, get_image_width, IMAGE, FACT(width))                                                \
    QUERY(int, get_image_channel_order, IMAGE, FACT(order))                                        \
    QUERY(int, get_image_channel_data_type, IMAGE, FACT(type))
#define QUERIES(IMAGE, SIZE, ...)                                                                  \
    QUERIES_1D(IMAGE)                                                                              \
    QUERY(int, get_image_height, IMAGE, FACT(height))                                              \
    QUERY(SIZE, get_image_dim, IMAGE, __VA_ARGS__)

QUERIES_1D(image1d_buffer_t);
QUERIES_1D(image1d_t);
QUERIES_1D(image1d_array_t);
QUERIES(image2d_t, int2, FACT(width), FACT(height));
QUERIES(image2d_array_t, int2, FACT(width), FACT(height));
QUERIES(image3d_t, int4, FACT(width), FACT(height), FACT(depth), 0);
QUERY(int, get_image_depth, image3d_t, FACT(depth));
QUERY(size_t, get_image_array_size, image1d_array_t, FACT(depth));
QUERY(size_t, get_image_array_size, image2d_array_t, FACT(depth));
