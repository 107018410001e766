/* length, normalize and distance with no overflow or underflow on the way; the geometric functions
 * on half, which are computed in float. */
#include "overloads.h"

/* PoCL has the geometric functions on wider vectors than OpenCL. */
float _CL_OVERLOADABLE dot(float8 p, float8 q);
float _CL_OVERLOADABLE dot(float16 p, float16 q);
double _CL_OVERLOADABLE dot(double8 p, double8 q);
double _CL_OVERLOADABLE dot(double16 p, double16 q);

/* A power of two that brings a vector to where this sum of its squares is accurate. */
static float _CL_OVERLOADABLE __pocl_scale(float squares)
{
    return squares < 0x1p-100F ? 0x1p100F : isinf(squares) ? 0x1p-100F : 1;
}

static double _CL_OVERLOADABLE __pocl_scale(double squares)
{
    return squares < 0x1p-900 ? 0x1p600 : isinf(squares) ? 0x1p-600 : 1;
}

#define LENGTHS(N, T)                                                                              \
    T _CL_OVERLOADABLE length(T##N p)                                                              \
    {                                                                                              \
        const T squares = dot(p, p);                                                               \
        const T scale = __pocl_scale(squares);                                                     \
        return scale == 1 ? sqrt(squares) : sqrt(dot(p * scale, p * scale)) / scale;               \
    }                                                                                              \
    T _CL_OVERLOADABLE distance(T##N p, T##N q)                                                    \
    {                                                                                              \
        return length(p - q);                                                                      \
    }                                                                                              \
    T##N _CL_OVERLOADABLE normalize(T##N p)                                                        \
    {                                                                                              \
        const T scale = __pocl_scale(dot(p, p));                                                   \
        if (scale == 1)                                                                            \
            return p * rsqrt(dot(p, p));                                                           \
        const T squares = dot(p * scale, p * scale);                                               \
        if (isinf(squares)) {                                                                      \
            p = copysign(isinf(p) ? (T##N)1 : (T##N)0, p);                                         \
            return p * rsqrt(dot(p, p));                                                           \
        }                                                                                          \
        if (squares == 0)                                                                          \
            return p;                                                                              \
        /* In the order that keeps a small lane's bits. */                                         \
        return scale < 1 ? p * rsqrt(squares) * scale : p * scale * rsqrt(squares);                \
    }
WIDTHS(LENGTHS, float);
WIDTHS(LENGTHS, double);

#define FAST_NORMALIZE(N, T)                                                                       \
    T##N _CL_OVERLOADABLE fast_normalize(T##N p)                                                   \
    {                                                                                              \
        return dot(p, p) == 0 ? p : p * rsqrt(dot(p, p));                                          \
    }
WIDTHS(FAST_NORMALIZE, float);

#define IN_FLOAT(N, T)                                                                             \
    T _CL_OVERLOADABLE dot(T##N p, T##N q)                                                         \
    {                                                                                              \
        return (T)dot(convert_float##N(p), convert_float##N(q));                                   \
    }                                                                                              \
    T _CL_OVERLOADABLE length(T##N p)                                                              \
    {                                                                                              \
        return (T)length(convert_float##N(p));                                                     \
    }                                                                                              \
    T _CL_OVERLOADABLE distance(T##N p, T##N q)                                                    \
    {                                                                                              \
        return (T)distance(convert_float##N(p), convert_float##N(q));                              \
    }                                                                                              \
    T##N _CL_OVERLOADABLE normalize(T##N p)                                                        \
    {                                                                                              \
        return convert_##T##N(normalize(convert_float##N(p)));                                     \
    }
WIDTHS(IN_FLOAT, half);

half3 _CL_OVERLOADABLE cross(half3 p, half3 q)
{
    return convert_half3(cross(convert_float3(p), convert_float3(q)));
}

half4 _CL_OVERLOADABLE cross(half4 p, half4 q)
{
    return convert_half4(cross(convert_float4(p), convert_float4(q)));
}
