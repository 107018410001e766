/* The atomic functions of OpenCL C 1.2 and 3.0. They are written in PTX because LLVM's own atomic
 * instructions lose their memory order on this target, or cannot be compiled with one. */

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#undef min
#undef max

#define IN___global ".global"
#define IN___local ".shared"
#define IN___generic ""

/* Relaxed operations, as __pocl_NAME(pointer, value). R is the kind of register. */

#define RELAXED(Q, T, R, NAME, INSTRUCTION, OPERAND)                                               \
    static T _CL_OVERLOADABLE __pocl_##NAME(volatile Q T *p, T v)                                  \
    {                                                                                              \
        T old;                                                                                     \
        __asm__ volatile("atom" IN_##Q INSTRUCTION " %0, [%1], %2;"                                \
                         : "=" R(old)                                                              \
                         : "l"(p), R(OPERAND)                                                      \
                         : "memory");                                                              \
        return old;                                                                                \
    }
#define SWAPS(Q, T, R, BITS)                                                                       \
    RELAXED(Q, T, R, xchg, ".exch.b" BITS, v)                                                      \
    static T _CL_OVERLOADABLE __pocl_cas(volatile Q T *p, T expected, T v)                         \
    {                                                                                              \
        T old;                                                                                     \
        __asm__ volatile("atom" IN_##Q ".cas.b" BITS " %0, [%1], %2, %3;"                          \
                         : "=" R(old)                                                              \
                         : "l"(p), R(expected), R(v)                                               \
                         : "memory");                                                              \
        return old;                                                                                \
    }
#define RELAXED_INTEGER(Q, T, R, SIGN, BITS)                                                       \
    SWAPS(Q, T, R, BITS)                                                                           \
    RELAXED(Q, T, R, add, ".add.u" BITS, v)                                                        \
    RELAXED(Q, T, R, sub, ".add.u" BITS, (T)(0 - (ulong)v))                                        \
    RELAXED(Q, T, R, min, ".min." SIGN BITS, v)                                                    \
    RELAXED(Q, T, R, max, ".max." SIGN BITS, v)                                                    \
    RELAXED(Q, T, R, and, ".and.b" BITS, v)                                                        \
    RELAXED(Q, T, R, or, ".or.b" BITS, v)                                                          \
    RELAXED(Q, T, R, xor, ".xor.b" BITS, v)

#define BY_SWAPPING(Q, T, U, NAME, NEXT)                                                           \
    static T _CL_OVERLOADABLE __pocl_##NAME(volatile Q T *p, T v)                                  \
    {                                                                                              \
        for (T old = *p;;) {                                                                       \
            const T next = NEXT;                                                                   \
            const T seen = as_##U(next) == as_##U(old) ? old : __pocl_cas(p, old, next);           \
            if (as_##U(seen) == as_##U(old))                                                       \
                return old;                                                                        \
            old = seen;                                                                            \
        }                                                                                          \
    }
#define RELAXED_REAL(Q, T, U, R, BITS, ADD)                                                        \
    SWAPS(Q, T, R, BITS)                                                                           \
    BY_SWAPPING(Q, T, U, min, fmin(old, v))                                                        \
    BY_SWAPPING(Q, T, U, max, fmax(old, v))                                                        \
    static T _CL_OVERLOADABLE __pocl_add(volatile Q T *p, T v)                                     \
    {                                                                                              \
        return ADD;                                                                                \
    }                                                                                              \
    static T _CL_OVERLOADABLE __pocl_sub(volatile Q T *p, T v)                                     \
    {                                                                                              \
        return __pocl_add(p, -v);                                                                  \
    }

/* In nvvm_functions.ll, as only LLVM knows whether the GPU has the instruction. */
double __pocl_add_double(volatile __generic double *p, double v);

/* The instruction for float flushes denormals, which cannot matter beside a large operand. */
#define RELAXED_IN(Q)                                                                              \
    RELAXED_INTEGER(Q, int, "r", "s", "32")                                                        \
    RELAXED_INTEGER(Q, uint, "r", "u", "32")                                                       \
    RELAXED_INTEGER(Q, long, "l", "s", "64")                                                       \
    RELAXED_INTEGER(Q, ulong, "l", "u", "64")                                                      \
    static float _CL_OVERLOADABLE __pocl_add_small(volatile Q float *p, float v);                  \
    RELAXED(Q, float, "f", add_large, ".add.f32", v)                                               \
    RELAXED_REAL(Q, float, uint, "f", "32",                                                        \
                 fabs(v) < 0x1p-100F ? __pocl_add_small(p, v) : __pocl_add_large(p, v))            \
    BY_SWAPPING(Q, float, uint, add_small, old + v)                                                \
    RELAXED_REAL(Q, double, ulong, "d", "64", __pocl_add_double(p, v))
RELAXED_IN(__global);
RELAXED_IN(__local);
RELAXED_IN(__generic);

/* OpenCL C 1.2, under the names atomic_* and atom_*. */

#define OLD_BINARY(Q, T, PREFIX, NAME)                                                             \
    T _CL_OVERLOADABLE PREFIX##NAME(volatile Q T *p, T v)                                          \
    {                                                                                              \
        return __pocl_##NAME(p, v);                                                                \
    }
#define OLD_STEP(Q, T, NAME, STEP)                                                                 \
    T _CL_OVERLOADABLE NAME(volatile Q T *p)                                                       \
    {                                                                                              \
        return __pocl_add(p, (T)(STEP));                                                           \
    }
#define OLD(Q, T, PREFIX)                                                                          \
    OLD_BINARY(Q, T, PREFIX, add)                                                                  \
    OLD_BINARY(Q, T, PREFIX, sub)                                                                  \
    OLD_BINARY(Q, T, PREFIX, min)                                                                  \
    OLD_BINARY(Q, T, PREFIX, max)                                                                  \
    OLD_BINARY(Q, T, PREFIX, and)                                                                  \
    OLD_BINARY(Q, T, PREFIX, or)                                                                   \
    OLD_BINARY(Q, T, PREFIX, xor)                                                                  \
    OLD_BINARY(Q, T, PREFIX, xchg)                                                                 \
    OLD_STEP(Q, T, PREFIX##inc, 1)                                                                 \
    OLD_STEP(Q, T, PREFIX##dec, -1)                                                                \
    T _CL_OVERLOADABLE PREFIX##cmpxchg(volatile Q T *p, T expected, T v)                           \
    {                                                                                              \
        return __pocl_cas(p, expected, v);                                                         \
    }
#define OLD_IN(Q)                                                                                  \
    OLD(Q, int, atomic_)                                                                           \
    OLD(Q, uint, atomic_)                                                                          \
    OLD_BINARY(Q, float, atomic_, xchg)                                                            \
    OLD(Q, int, atom_)                                                                             \
    OLD(Q, uint, atom_)                                                                            \
    OLD(Q, long, atom_)                                                                            \
    OLD(Q, ulong, atom_)
OLD_IN(__global);
OLD_IN(__local);

/* OpenCL C 3.0: a relaxed operation between the fences that its order asks for. */

static void __pocl_fence(bool wanted, memory_scope scope)
{
    if (wanted)
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_acq_rel,
                               scope);
}

#define RELEASES(order) ((order) != memory_order_relaxed && (order) != memory_order_acquire)
#define ACQUIRES(order) ((order) != memory_order_relaxed && (order) != memory_order_release)
#define LIST(...) __VA_ARGS__

/* NAME, and NAME_explicit without a scope. */
#define DEFAULTS(R, NAME, EXPLICIT, PARAMETERS, ARGUMENTS)                                         \
    R _CL_OVERLOADABLE EXPLICIT(LIST PARAMETERS, memory_order order)                               \
    {                                                                                              \
        return EXPLICIT(LIST ARGUMENTS, order, memory_scope_device);                               \
    }                                                                                              \
    R _CL_OVERLOADABLE NAME PARAMETERS                                                             \
    {                                                                                              \
        return EXPLICIT(LIST ARGUMENTS, memory_order_seq_cst);                                     \
    }
#define READING(R, NAME, PARAMETERS, ARGUMENTS, OPERATION)                                         \
    R _CL_OVERLOADABLE NAME##_explicit(LIST PARAMETERS, memory_order order, memory_scope scope)    \
    {                                                                                              \
        __pocl_fence(RELEASES(order), scope);                                                      \
        const R old = OPERATION;                                                                   \
        __pocl_fence(ACQUIRES(order), scope);                                                      \
        return old;                                                                                \
    }                                                                                              \
    DEFAULTS(R, NAME, NAME##_explicit, PARAMETERS, ARGUMENTS)
#define WRITING(NAME, PARAMETERS, ARGUMENTS, OPERATION)                                            \
    void _CL_OVERLOADABLE NAME##_explicit(LIST PARAMETERS, memory_order order, memory_scope scope) \
    {                                                                                              \
        __pocl_fence(RELEASES(order), scope);                                                      \
        OPERATION;                                                                                 \
        __pocl_fence(ACQUIRES(order), scope);                                                      \
    }                                                                                              \
    DEFAULTS(void, NAME, NAME##_explicit, PARAMETERS, ARGUMENTS)

#define OBJECT(Q, T) volatile Q atomic_##T *object
#define PLAIN(Q, T) ((volatile Q T *)object)
/* V is the operand's type. */
#define FETCH(Q, T, V, NAME)                                                                       \
    READING(T, atomic_fetch_##NAME, (OBJECT(Q, T), V v), (object, v),                              \
            __pocl_##NAME(PLAIN(Q, T), (T)v))

/* U has T's bits, which is what is compared. E is the expected value's address space. */
#define COMPARE(Q, E, T, U, NAME)                                                                  \
    bool _CL_OVERLOADABLE NAME##_explicit(OBJECT(Q, T), E T *expected, T v, memory_order success,  \
                                          memory_order failure, memory_scope scope)                \
    {                                                                                              \
        const T wanted = *expected;                                                                \
        __pocl_fence(RELEASES(success), scope);                                                    \
        const T old = __pocl_cas(PLAIN(Q, T), wanted, v);                                          \
        __pocl_fence(ACQUIRES(success) || ACQUIRES(failure), scope);                               \
        if (as_##U(old) == as_##U(wanted))                                                         \
            return true;                                                                           \
        *expected = old;                                                                           \
        return false;                                                                              \
    }                                                                                              \
    bool _CL_OVERLOADABLE NAME##_explicit(OBJECT(Q, T), E T *expected, T v, memory_order success,  \
                                          memory_order failure)                                    \
    {                                                                                              \
        return NAME##_explicit(object, expected, v, success, failure, memory_scope_device);        \
    }                                                                                              \
    bool _CL_OVERLOADABLE NAME(OBJECT(Q, T), E T *expected, T v)                                   \
    {                                                                                              \
        return NAME##_explicit(object, expected, v, memory_order_seq_cst, memory_order_seq_cst);   \
    }
#define COMPARES(Q, E, T, U)                                                                       \
    COMPARE(Q, E, T, U, atomic_compare_exchange_strong)                                            \
    COMPARE(Q, E, T, U, atomic_compare_exchange_weak)

#define OF_ANY_TYPE(Q, T, U)                                                                       \
    void _CL_OVERLOADABLE atomic_init(OBJECT(Q, T), T v)                                           \
    {                                                                                              \
        *PLAIN(Q, T) = v;                                                                          \
    }                                                                                              \
    WRITING(atomic_store, (OBJECT(Q, T), T v), (object, v), *PLAIN(Q, T) = v)                      \
    READING(T, atomic_load, (OBJECT(Q, T)), (object), *PLAIN(Q, T))                                \
    READING(T, atomic_exchange, (OBJECT(Q, T), T v), (object, v), __pocl_xchg(PLAIN(Q, T), v))     \
    COMPARES(Q, __global, T, U)                                                                    \
    COMPARES(Q, __local, T, U)                                                                     \
    COMPARES(Q, __generic, T, U)                                                                   \
    FETCH(Q, T, T, add)                                                                            \
    FETCH(Q, T, T, sub)                                                                            \
    FETCH(Q, T, T, min)                                                                            \
    FETCH(Q, T, T, max)
#define BITWISE(Q, T, V) FETCH(Q, T, V, and) FETCH(Q, T, V, or) FETCH(Q, T, V, xor)
#define OF_INTEGER(Q, T) OF_ANY_TYPE(Q, T, T) BITWISE(Q, T, T)
/* For atomic_intptr_t and atomic_uintptr_t. */
#define OF_OTHER_SIGN(Q, T, V)                                                                     \
    FETCH(Q, T, V, add) FETCH(Q, T, V, sub) FETCH(Q, T, V, min) FETCH(Q, T, V, max) BITWISE(Q, T, V)
#define NEW_IN(Q)                                                                                  \
    OF_INTEGER(Q, int)                                                                             \
    OF_INTEGER(Q, uint)                                                                            \
    OF_INTEGER(Q, long)                                                                            \
    OF_INTEGER(Q, ulong)                                                                           \
    OF_OTHER_SIGN(Q, long, ulong)                                                                  \
    OF_OTHER_SIGN(Q, ulong, long)                                                                  \
    OF_ANY_TYPE(Q, float, uint)                                                                    \
    OF_ANY_TYPE(Q, double, ulong)                                                                  \
    READING(bool, atomic_flag_test_and_set, (OBJECT(Q, flag)), (object),                           \
            __pocl_xchg(PLAIN(Q, int), 1))                                                         \
    WRITING(atomic_flag_clear, (OBJECT(Q, flag)), (object), *PLAIN(Q, int) = 0)
NEW_IN(__global);
NEW_IN(__local);
NEW_IN(__generic);
