/* The memory fences. Each orders all memory; those with no scope, for the whole device. */

void _CL_OVERLOADABLE mem_fence(cl_mem_fence_flags flags)
{
    __nvvm_membar_gl();
}

void _CL_OVERLOADABLE read_mem_fence(cl_mem_fence_flags flags)
{
    __nvvm_membar_gl();
}

void _CL_OVERLOADABLE write_mem_fence(cl_mem_fence_flags flags)
{
    __nvvm_membar_gl();
}

void _CL_OVERLOADABLE atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                             memory_scope scope)
{
    if (scope == memory_scope_work_group)
        __nvvm_membar_cta();
    else
        __nvvm_membar_gl();
}
