/* The memory fences. Each orders all memory. Those with no scope do so for the whole device, unless
 * they are only for local memory. */

void _CL_OVERLOADABLE mem_fence(cl_mem_fence_flags flags)
{
    if (flags & ~CLK_LOCAL_MEM_FENCE)
        __nvvm_membar_gl();
    else
        __nvvm_membar_cta();
}

void _CL_OVERLOADABLE read_mem_fence(cl_mem_fence_flags flags)
{
    mem_fence(flags);
}

void _CL_OVERLOADABLE write_mem_fence(cl_mem_fence_flags flags)
{
    mem_fence(flags);
}

void _CL_OVERLOADABLE atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                             memory_scope scope)
{
    mem_fence(scope == memory_scope_work_group ? CLK_LOCAL_MEM_FENCE : flags);
}
