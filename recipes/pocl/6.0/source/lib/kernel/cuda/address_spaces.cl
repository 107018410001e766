/* Where a generic pointer points. Clang calls these for to_global, to_local and to_private. */

#define NARROWING(NAME, SPACE, PTX)                                                                \
    SPACE void *NAME(__generic void *p)                                                            \
    {                                                                                              \
        uint inside = 0;                                                                           \
        __asm__("{ .reg .pred p; isspacep." PTX " p, %1; selp.u32 %0, 1, 0, p; }"                  \
                : "=r"(inside)                                                                     \
                : "l"(p));                                                                         \
        return inside ? (SPACE void *)p : (SPACE void *)0;                                         \
    }
NARROWING(__to_global, __global, "global");
NARROWING(__to_local, __local, "shared");
NARROWING(__to_private, __private, "local");

cl_mem_fence_flags _CL_OVERLOADABLE get_fence(const __generic void *p)
{
    return to_global(p) ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE;
}

cl_mem_fence_flags _CL_OVERLOADABLE get_fence(__generic void *p)
{
    return get_fence((const __generic void *)p);
}
