/* The conversions, and the loads and stores that convert from and to half. */
#include "overloads.h"

/* To an integer type. */

#define LEAST_char CHAR_MIN
#define LEAST_short SHRT_MIN
#define LEAST_int INT_MIN
#define LEAST_long LONG_MIN
#define LEAST_uchar 0
#define LEAST_ushort 0
#define LEAST_uint 0
#define LEAST_ulong 0
#define MOST(D) ((D) ~(D)LEAST_##D)

#define WHOLE(x) trunc(x)
#define WHOLE_rte(x) rint(x)
#define WHOLE_rtz(x) trunc(x)
#define WHOLE_rtp(x) ceil(x)
#define WHOLE_rtn(x) floor(x)

#define VECTOR(N, D, SUFFIX, S) UNARY(N, D, convert_##D##N##SUFFIX, S, convert_##D##SUFFIX)
#define CONVERSION(D, SUFFIX, S, EXPRESSION)                                                       \
    D _CL_OVERLOADABLE convert_##D##SUFFIX(S x)                                                    \
    {                                                                                              \
        return EXPRESSION;                                                                         \
    }                                                                                              \
    VECTOR_WIDTHS(VECTOR, D, SUFFIX, S)

#define CLAMP_INTEGER(D, x)                                                                        \
    ((x) < 0 ? ((long)(x) < LEAST_##D ? (D)LEAST_##D : (D)(x))                                     \
             : ((ulong)(x) > (ulong)MOST(D) ? MOST(D) : (D)(x)))
#define INTEGER_FROM_INTEGER(MODE, D, S)                                                           \
    CONVERSION(D, MODE, S, (D)x)                                                                   \
    CONVERSION(D, _sat##MODE, S, CLAMP_INTEGER(D, x))

/* Where W cannot hold the greatest D, that rounds up to the first number that is too large. */
#define CLAMP_REAL(D, W, whole)                                                                    \
    ({                                                                                             \
        const W w = (whole);                                                                       \
        w >= (W)MOST(D) ? MOST(D) : w <= (W)LEAST_##D ? (D)LEAST_##D : w == w ? (D)w : (D)0;       \
    })
#define SATURATED_double(D, MODE) CLAMP_REAL(D, double, WHOLE##MODE(x))

/* From a float to 32 bits, the GPU's own conversion saturates, and makes 0 of NaN. */
#define TOWARDS ".rzi"
#define TOWARDS_rte ".rni"
#define TOWARDS_rtz ".rzi"
#define TOWARDS_rtp ".rpi"
#define TOWARDS_rtn ".rmi"
#define WORD(T, TYPE, MODE)                                                                        \
    ({                                                                                             \
        T word;                                                                                    \
        __asm__("cvt" TOWARDS##MODE TYPE ".f32 %0, %1;" : "=r"(word) : "f"((float)x));             \
        word;                                                                                      \
    })
#define SATURATED_float(D, MODE)                                                                   \
    __builtin_choose_expr(                                                                         \
        sizeof(D) == 8, CLAMP_REAL(D, float, WHOLE##MODE((float)x)),                               \
        __builtin_choose_expr(LEAST_##D == 0, (D)min(WORD(uint, ".u32", MODE), (uint)MOST(D)),     \
                              (D)clamp(WORD(int, ".s32", MODE), (int)LEAST_##D, (int)MOST(D))))
#define INTEGER_FROM_REAL(MODE, D, S, W)                                                           \
    CONVERSION(D, MODE, S, (D)WHOLE##MODE((W)x))                                                   \
    CONVERSION(D, _sat##MODE, S, SATURATED_##W(D, MODE))

#define MODES(X, ...)                                                                              \
    X(, __VA_ARGS__)                                                                               \
    X(_rte, __VA_ARGS__) X(_rtz, __VA_ARGS__) X(_rtp, __VA_ARGS__) X(_rtn, __VA_ARGS__)
#define TO_INTEGER(D)                                                                              \
    MODES(INTEGER_FROM_INTEGER, D, char)                                                           \
    MODES(INTEGER_FROM_INTEGER, D, uchar)                                                          \
    MODES(INTEGER_FROM_INTEGER, D, short)                                                          \
    MODES(INTEGER_FROM_INTEGER, D, ushort)                                                         \
    MODES(INTEGER_FROM_INTEGER, D, int)                                                            \
    MODES(INTEGER_FROM_INTEGER, D, uint)                                                           \
    MODES(INTEGER_FROM_INTEGER, D, long)                                                           \
    MODES(INTEGER_FROM_INTEGER, D, ulong)                                                          \
    MODES(INTEGER_FROM_REAL, D, half, float)                                                       \
    MODES(INTEGER_FROM_REAL, D, float, float)                                                      \
    MODES(INTEGER_FROM_REAL, D, double, double)
TO_INTEGER(char);
TO_INTEGER(uchar);
TO_INTEGER(short);
TO_INTEGER(ushort);
TO_INTEGER(int);
TO_INTEGER(uint);
TO_INTEGER(long);
TO_INTEGER(ulong);

/* To a floating-point type. C's cast rounds to nearest; PTX has the other directions. */

#define PTX_int ".s32"
#define PTX_uint ".u32"
#define PTX_long ".s64"
#define PTX_ulong ".u64"
#define PTX_half ".f16"
#define PTX_float ".f32"
#define PTX_double ".f64"
#define REGISTER_int "r"
#define REGISTER_uint "r"
#define REGISTER_long "l"
#define REGISTER_ulong "l"
#define REGISTER_half "h"
#define REGISTER_float "f"
#define REGISTER_double "d"
#define HOLDER_half ushort
#define HOLDER_float float
#define HOLDER_double double

#define ROUNDED(D, DIRECTION, W)                                                                   \
    ({                                                                                             \
        HOLDER_##D r;                                                                              \
        __asm__("cvt" DIRECTION PTX_##D PTX_##W " %0, %1;"                                         \
                : "=" REGISTER_##D(r)                                                              \
                : REGISTER_##W((W)x));                                                             \
        as_##D(r);                                                                                 \
    })
#define CAST(MODE, D, S) CONVERSION(D, MODE, S, (D)x)
#define EXACT(D, S) MODES(CAST, D, S)
/* W holds every S, and fills a register. */
#define INEXACT(D, S, W)                                                                           \
    CAST(, D, S)                                                                                   \
    CAST(_rte, D, S)                                                                               \
    CONVERSION(D, _rtz, S, ROUNDED(D, ".rz", W))                                                   \
    CONVERSION(D, _rtp, S, ROUNDED(D, ".rp", W))                                                   \
    CONVERSION(D, _rtn, S, ROUNDED(D, ".rm", W))
#define TO_REAL(D)                                                                                 \
    EXACT(D, char)                                                                                 \
    EXACT(D, uchar)                                                                                \
    INEXACT(D, short, int)                                                                         \
    INEXACT(D, ushort, uint)                                                                       \
    INEXACT(D, int, int)                                                                           \
    INEXACT(D, uint, uint)                                                                         \
    INEXACT(D, long, long)                                                                         \
    INEXACT(D, ulong, ulong)                                                                       \
    EXACT(D, half)
TO_REAL(half);
TO_REAL(float);
TO_REAL(double);
INEXACT(half, float, float);
INEXACT(half, double, double);
EXACT(float, float);
INEXACT(float, double, double);
EXACT(double, float);
EXACT(double, double);
