/* vload_half and vstore_half, with the GPU's own conversions. */
#include "overloads.h"

#define LOAD(SPACE, N, NAME, STRIDE)                                                               \
    float##N _CL_OVERLOADABLE NAME(size_t offset, const SPACE half *p)                             \
    {                                                                                              \
        return convert_float##N(vload##N(0, p + offset * (STRIDE)));                               \
    }
#define STORE(SPACE, N, NAME, STRIDE, MODE, S)                                                     \
    void _CL_OVERLOADABLE NAME(S##N data, size_t offset, SPACE half *p)                            \
    {                                                                                              \
        vstore##N(convert_half##N##MODE(data), 0, p + offset * (STRIDE));                          \
    }
#define STORES(N, NAME, STRIDE, MODE)                                                              \
    WRITABLE_SPACES(STORE, N, NAME##MODE, STRIDE, MODE, float)                                     \
    WRITABLE_SPACES(STORE, N, NAME##MODE, STRIDE, MODE, double)
#define ACCESSES(N, ALIGNED, STRIDE)                                                               \
    WRITABLE_SPACES(LOAD, N, vload##ALIGNED##_half##N, STRIDE)                                     \
    LOAD(__constant, N, vload##ALIGNED##_half##N, STRIDE)                                          \
    STORES(N, vstore##ALIGNED##_half##N, STRIDE, )                                                 \
    STORES(N, vstore##ALIGNED##_half##N, STRIDE, _rte)                                             \
    STORES(N, vstore##ALIGNED##_half##N, STRIDE, _rtz)                                             \
    STORES(N, vstore##ALIGNED##_half##N, STRIDE, _rtp)                                             \
    STORES(N, vstore##ALIGNED##_half##N, STRIDE, _rtn)

/* OpenCL has these two only for vectors. */
#undef vload
#undef vstore
#define vload(offset, p) ((p)[offset])
#define vstore(data, offset, p) ((p)[offset] = (data))

#define BOTH(N, PACKED, ALIGNED) ACCESSES(N, , PACKED) ACCESSES(N, a, ALIGNED)
ACCESSES(, , 1);
BOTH(2, 2, 2);
BOTH(3, 3, 4);
BOTH(4, 4, 4);
BOTH(8, 8, 8);
BOTH(16, 16, 16);
