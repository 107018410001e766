/* Macros that make a built-in function's overloads, for every width, from a function of scalars.
 * The GPU has no vector unit, so nothing is lost. A width is empty for a scalar. */
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define VECTOR_WIDTHS(X, ...)                                                                      \
    X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
#define WIDTHS(X, ...) X(, __VA_ARGS__) VECTOR_WIDTHS(X, __VA_ARGS__)
/* On this target, the generic overload is the private one too: their symbols are the same. */
#define WRITABLE_SPACES(X, ...)                                                                    \
    X(__global, __VA_ARGS__) X(__local, __VA_ARGS__) X(__generic, __VA_ARGS__)

/* A list with F(SUBSCRIPT, ...) for each lane. */
#define LANES_(F, ...) F(, __VA_ARGS__)
#define LANES_2(F, ...) F([0], __VA_ARGS__), F([1], __VA_ARGS__)
#define LANES_3(F, ...) LANES_2(F, __VA_ARGS__), F([2], __VA_ARGS__)
#define LANES_4(F, ...) LANES_3(F, __VA_ARGS__), F([3], __VA_ARGS__)
#define LANES_8(F, ...)                                                                            \
    LANES_4(F, __VA_ARGS__), F([4], __VA_ARGS__), F([5], __VA_ARGS__), F([6], __VA_ARGS__),        \
        F([7], __VA_ARGS__)
#define LANES_16(F, ...)                                                                           \
    LANES_8(F, __VA_ARGS__), F([8], __VA_ARGS__), F([9], __VA_ARGS__), F([10], __VA_ARGS__),       \
        F([11], __VA_ARGS__), F([12], __VA_ARGS__), F([13], __VA_ARGS__), F([14], __VA_ARGS__),    \
        F([15], __VA_ARGS__)

/* R NAME(A), and R NAME(A, B). C's conversions lead to SCALAR's types, and back. */
#define CALL_1(AT, R, SCALAR) (R) SCALAR(a AT)
#define UNARY(N, R, NAME, A, SCALAR)                                                               \
    R##N _CL_OVERLOADABLE NAME(A##N a)                                                             \
    {                                                                                              \
        return (R##N)(LANES_##N(CALL_1, R, SCALAR));                                               \
    }
#define CALL_2(AT, R, SCALAR) (R) SCALAR(a AT, b AT)
#define BINARY(N, R, NAME, A, B, SCALAR)                                                           \
    R##N _CL_OVERLOADABLE NAME(A##N a, B##N b)                                                     \
    {                                                                                              \
        return (R##N)(LANES_##N(CALL_2, R, SCALAR));                                               \
    }
