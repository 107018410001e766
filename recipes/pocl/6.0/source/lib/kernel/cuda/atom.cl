/* The atom_* names of the cl_khr_*_atomics extensions, on top of atomic_*. */
#undef min
#undef max
#define FORWARD(T, NAME, PARAMETERS, ARGUMENTS)                                                    \
    T _CL_OVERLOADABLE _cl_atomic_##NAME PARAMETERS;                                               \
    T _CL_OVERLOADABLE _cl_atom_##NAME PARAMETERS                                                  \
    {                                                                                              \
        return _cl_atomic_##NAME ARGUMENTS;                                                        \
    }
#define UNARY(Q, T, NAME) FORWARD(T, NAME, (volatile Q T * p), (p))
#define BINARY(Q, T, NAME) FORWARD(T, NAME, (volatile Q T * p, T v), (p, v))
#define IN_SPACE(Q, T)                                                                             \
    UNARY(Q, T, inc);                                                                              \
    UNARY(Q, T, dec);                                                                              \
    BINARY(Q, T, add);                                                                             \
    BINARY(Q, T, sub);                                                                             \
    BINARY(Q, T, min);                                                                             \
    BINARY(Q, T, max);                                                                             \
    BINARY(Q, T, xchg);                                                                            \
    BINARY(Q, T, and);                                                                             \
    BINARY(Q, T, or);                                                                              \
    BINARY(Q, T, xor);                                                                             \
    FORWARD(T, cmpxchg, (volatile Q T * p, T old, T v), (p, old, v))
#define OF_TYPE(T)                                                                                 \
    IN_SPACE(__global, T);                                                                         \
    IN_SPACE(__local, T)

OF_TYPE(int);
OF_TYPE(uint);
OF_TYPE(long);
OF_TYPE(ulong);
