/* The maths functions, from NVIDIA's libdevice. On half they are computed in float, which leaves
 * little more than the last rounding's error. */
#include "overloads.h"

/* SCALAR names a function of double, and with an f one of float. */
#define REAL_1(NAME, SCALAR)                                                                       \
    WIDTHS(UNARY, half, NAME, half, SCALAR##f)                                                     \
    WIDTHS(UNARY, float, NAME, float, SCALAR##f)                                                   \
    WIDTHS(UNARY, double, NAME, double, SCALAR)
#define REAL_2(NAME, SCALAR)                                                                       \
    WIDTHS(BINARY, half, NAME, half, half, SCALAR##f)                                              \
    WIDTHS(BINARY, float, NAME, float, float, SCALAR##f)                                           \
    WIDTHS(BINARY, double, NAME, double, double, SCALAR)
#define REAL_AND_INT(NAME, SCALAR)                                                                 \
    WIDTHS(BINARY, half, NAME, half, int, SCALAR##f)                                               \
    WIDTHS(BINARY, float, NAME, float, int, SCALAR##f)                                             \
    WIDTHS(BINARY, double, NAME, double, int, SCALAR)

#define DECLARE(NAME, FLOATS, DOUBLES)                                                             \
    float __nv_##NAME##f FLOATS;                                                                   \
    double __nv_##NAME DOUBLES
#define LIBDEVICE_1(NAME)                                                                          \
    float __nv_##NAME##f(float);                                                                   \
    double __nv_##NAME(double);                                                                    \
    REAL_1(NAME, __nv_##NAME)
#define LIBDEVICE_2(NAME)                                                                          \
    float __nv_##NAME##f(float, float);                                                            \
    double __nv_##NAME(double, double);                                                            \
    REAL_2(NAME, __nv_##NAME)

LIBDEVICE_1(acos);
LIBDEVICE_1(acosh);
LIBDEVICE_1(asin);
LIBDEVICE_1(asinh);
LIBDEVICE_1(atan);
LIBDEVICE_1(atanh);
LIBDEVICE_1(cbrt);
LIBDEVICE_1(cos);
LIBDEVICE_1(cosh);
LIBDEVICE_1(erf);
LIBDEVICE_1(erfc);
LIBDEVICE_1(exp);
LIBDEVICE_1(exp10);
LIBDEVICE_1(exp2);
LIBDEVICE_1(expm1);
LIBDEVICE_1(lgamma);
LIBDEVICE_1(log);
LIBDEVICE_1(log10);
LIBDEVICE_1(log1p);
LIBDEVICE_1(log2);
LIBDEVICE_1(logb);
LIBDEVICE_1(rsqrt);
LIBDEVICE_1(sin);
LIBDEVICE_1(sinh);
LIBDEVICE_1(tan);
LIBDEVICE_1(tanh);
LIBDEVICE_1(tgamma);
LIBDEVICE_2(atan2);
LIBDEVICE_2(fdim);
LIBDEVICE_2(fmod);
LIBDEVICE_2(pow);
LIBDEVICE_2(remainder);

DECLARE(cospi, (float), (double));
DECLARE(sinpi, (float), (double));
DECLARE(sqrt, (float), (double));
DECLARE(hypot, (float, float), (double, double));
DECLARE(nextafter, (float, float), (double, double));
DECLARE(ldexp, (float, int), (double, int));
DECLARE(powi, (float, int), (double, int));
DECLARE(frexp, (float, __private int *), (double, __private int *));
int __nv_ilogbf(float);
int __nv_ilogb(double);
void __nv_sincosf(float, __private float *, __private float *);
void __nv_sincos(double, __private double *, __private double *);
float __nv_fsqrt_rn(float);

#define REAL float
#define NV(NAME) __nv_##NAME##f
#define OWN(NAME) __pocl_##NAME##f
#include "maths.h"
#undef REAL
#undef NV
#undef OWN
#define REAL double
#define NV(NAME) __nv_##NAME
#define OWN(NAME) __pocl_##NAME
#include "maths.h"

REAL_1(acospi, __pocl_acospi);
REAL_1(asinpi, __pocl_asinpi);
REAL_1(atanpi, __pocl_atanpi);
REAL_1(cospi, __pocl_cospi);
REAL_1(sinpi, __pocl_sinpi);
REAL_1(tanpi, __pocl_tanpi);
REAL_1(degrees, __pocl_degrees);
REAL_1(radians, __pocl_radians);
REAL_2(atan2pi, __pocl_atan2pi);
REAL_2(hypot, __pocl_hypot);
REAL_2(powr, __pocl_powr);
REAL_AND_INT(pown, __pocl_pown);
REAL_AND_INT(rootn, __pocl_rootn);
REAL_AND_INT(ldexp, __nv_ldexp);
WIDTHS(UNARY, int, ilogb, half, __pocl_ilogbf);
WIDTHS(UNARY, int, ilogb, float, __pocl_ilogbf);
WIDTHS(UNARY, int, ilogb, double, __pocl_ilogb);

#define LDEXP_BY_SCALAR(N, T)                                                                      \
    T##N _CL_OVERLOADABLE ldexp(T##N x, int n)                                                     \
    {                                                                                              \
        return ldexp(x, (int##N)n);                                                                \
    }
VECTOR_WIDTHS(LDEXP_BY_SCALAR, half);
VECTOR_WIDTHS(LDEXP_BY_SCALAR, float);
VECTOR_WIDTHS(LDEXP_BY_SCALAR, double);

static half __pocl_nextafterh(half x, half y)
{
    if (isunordered(x, y) || x == y)
        return isnan(x) ? x : y;
    if (x == 0)
        return copysign(as_half((short)1), y);
    return as_half((short)(as_short(x) + ((x < y) == (x > 0) ? 1 : -1)));
}
WIDTHS(BINARY, half, nextafter, half, half, __pocl_nextafterh);
WIDTHS(BINARY, float, nextafter, float, float, __nv_nextafterf);
WIDTHS(BINARY, double, nextafter, double, double, __nv_nextafter);

/* The functions with a second result, of type P. SCALAR gives it as an S. */
#define CALL_1_AND_PART(AT, T, P, SCALAR)                                                          \
    ({                                                                                             \
        const T r = (T)SCALAR(a AT, &part);                                                        \
        parts AT = (P)part;                                                                        \
        r;                                                                                         \
    })
#define CALL_2_AND_PART(AT, T, P, SCALAR)                                                          \
    ({                                                                                             \
        const T r = (T)SCALAR(a AT, b AT, &part);                                                  \
        parts AT = (P)part;                                                                        \
        r;                                                                                         \
    })
#define PARAMETERS_1(T) T a
#define PARAMETERS_2(T) T a, T b
#define WITH_PART(SPACE, N, ARITY, T, NAME, P, S, SCALAR)                                          \
    T##N _CL_OVERLOADABLE NAME(PARAMETERS_##ARITY(T##N), SPACE P##N *second)                       \
    {                                                                                              \
        S part = 0;                                                                                \
        P##N parts = 0;                                                                            \
        const T##N first = (T##N)(LANES_##N(CALL_##ARITY##_AND_PART, T, P, SCALAR));               \
        *second = parts;                                                                           \
        return first;                                                                              \
    }
#define WITH_PART_IN_SPACES(N, ...) WRITABLE_SPACES(WITH_PART, N, __VA_ARGS__)
#define WITH_INT(ARITY, NAME, SCALAR)                                                              \
    WIDTHS(WITH_PART_IN_SPACES, ARITY, half, NAME, int, int, SCALAR##f)                            \
    WIDTHS(WITH_PART_IN_SPACES, ARITY, float, NAME, int, int, SCALAR##f)                           \
    WIDTHS(WITH_PART_IN_SPACES, ARITY, double, NAME, int, int, SCALAR)
#define WITH_REAL(NAME, FOR_HALF, SCALAR)                                                          \
    WIDTHS(WITH_PART_IN_SPACES, 1, half, NAME, half, float, FOR_HALF)                              \
    WIDTHS(WITH_PART_IN_SPACES, 1, float, NAME, float, float, SCALAR##f)                           \
    WIDTHS(WITH_PART_IN_SPACES, 1, double, NAME, double, double, SCALAR)

static float __pocl_fracth(float x, __private float *whole)
{
    const float part = __pocl_fractf(x, whole);
    return part > 1 - 0x1p-11F ? 1 - 0x1p-11F : part;
}
WITH_INT(1, frexp, __nv_frexp);
WITH_INT(1, lgamma_r, __pocl_lgamma_r);
WITH_INT(2, remquo, __pocl_remquo);
WITH_REAL(fract, __pocl_fracth, __pocl_fract);
WITH_REAL(sincos, __pocl_sincosf, __pocl_sincos);

/* Functions whose accuracy on float depends on the build's options. pocl_builtin_names.h chooses.
 */
#define VARIANT(NAME, FOR_HALF, FOR_FLOAT, FOR_DOUBLE)                                             \
    WIDTHS(UNARY, half, NAME, half, FOR_HALF)                                                      \
    WIDTHS(UNARY, float, NAME, float, FOR_FLOAT)                                                   \
    WIDTHS(UNARY, double, NAME, double, FOR_DOUBLE)
#define RELAXED(NAME)                                                                              \
    float __nv_fast_##NAME##f(float);                                                              \
    VARIANT(_cl_relaxed_##NAME, __nv_##NAME##f, __nv_fast_##NAME##f, __nv_##NAME)
VARIANT(sqrt, __nv_fsqrt_rn, __nv_sqrtf, __nv_sqrt);
VARIANT(_cl_rounded_sqrt, __nv_fsqrt_rn, __nv_fsqrt_rn, __nv_sqrt);
RELAXED(cos);
RELAXED(exp);
RELAXED(exp10);
RELAXED(log);
RELAXED(log2);
RELAXED(sin);

/* native_ is the hardware's approximation. So is half_, where that stays within 8192 ulp. */
float __nv_fast_log10f(float);
float __nv_fast_tanf(float);
float __nv_fast_fdividef(float, float);
float __nv_fast_powf(float, float);
#define RECIPROCAL(x) (1 / (x))
#define QUOTIENT(x, y) ((x) / (y))
#define QUICK_RECIPROCAL(x) __nv_fast_fdividef(1, x)
#define QUICK_1(NAME, NATIVE, HALF)                                                                \
    WIDTHS(UNARY, float, native_##NAME, float, NATIVE)                                             \
    WIDTHS(UNARY, float, half_##NAME, float, HALF)
#define QUICK_2(NAME, NATIVE, HALF)                                                                \
    WIDTHS(BINARY, float, native_##NAME, float, float, NATIVE)                                     \
    WIDTHS(BINARY, float, half_##NAME, float, float, HALF)
QUICK_1(cos, __nv_fast_cosf, __nv_cosf);
QUICK_1(exp, __nv_fast_expf, __nv_fast_expf);
QUICK_1(exp10, __nv_fast_exp10f, __nv_fast_exp10f);
QUICK_1(exp2, __nv_exp2f, __nv_exp2f);
QUICK_1(log, __nv_fast_logf, __nv_logf);
QUICK_1(log10, __nv_fast_log10f, __nv_log10f);
QUICK_1(log2, __nv_fast_log2f, __nv_log2f);
QUICK_1(recip, QUICK_RECIPROCAL, RECIPROCAL);
QUICK_1(rsqrt, __nv_rsqrtf, __nv_rsqrtf);
QUICK_1(sin, __nv_fast_sinf, __nv_sinf);
QUICK_1(sqrt, __nv_sqrtf, __nv_sqrtf);
QUICK_1(tan, __nv_fast_tanf, __nv_tanf);
QUICK_2(divide, __nv_fast_fdividef, QUOTIENT);
QUICK_2(powr, __nv_fast_powf, __pocl_powrf);
