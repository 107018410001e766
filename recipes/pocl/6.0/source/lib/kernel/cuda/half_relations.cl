/* The relational functions on half that the portable library leaves out. */
#include "overloads.h"

#define RELATION(N, R, NAME, EXPRESSION)                                                           \
    R _CL_OVERLOADABLE NAME(half##N x)                                                             \
    {                                                                                              \
        const half##N size = fabs(x);                                                              \
        return EXPRESSION;                                                                         \
    }
#define RELATIONS(N, R)                                                                            \
    RELATION(N, R##N, isnan, size != size)                                                         \
    RELATION(N, R##N, isinf, size > HALF_MAX)                                                      \
    RELATION(N, R##N, isfinite, size <= HALF_MAX)                                                  \
    RELATION(N, R##N, isnormal, size >= HALF_MIN && size <= HALF_MAX)
RELATIONS(, int);
VECTOR_WIDTHS(RELATIONS, short);

/* On a vector, the operator looks at each lane's top bit, as select does. */
#define SELECT(N, C)                                                                               \
    half##N _CL_OVERLOADABLE select(half##N a, half##N b, C##N c)                                  \
    {                                                                                              \
        return as_short##N(c) ? b : a;                                                             \
    }
WIDTHS(SELECT, short);
WIDTHS(SELECT, ushort);
