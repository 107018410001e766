/* The work-item functions that rest on the launch values, or that can pass 32 bits. */

/* pocl-launch-values.cc answers this. */
unsigned long long __pocl_cuda_launch_value(unsigned index) /* NOLINT: not for kernels to name */
    __attribute__((const));

size_t _CL_OVERLOADABLE get_group_id(unsigned dimension);
size_t _CL_OVERLOADABLE get_local_id(unsigned dimension);
size_t _CL_OVERLOADABLE get_local_size(unsigned dimension);
size_t _CL_OVERLOADABLE get_num_groups(unsigned dimension);

unsigned _CL_OVERLOADABLE get_work_dim(void)
{
    return __pocl_cuda_launch_value(3);
}

size_t _CL_OVERLOADABLE get_global_offset(unsigned dimension)
{
    return dimension < 3 ? __pocl_cuda_launch_value(dimension) : 0;
}

size_t _CL_OVERLOADABLE get_global_size(unsigned dimension)
{
    return dimension < 3 ? get_local_size(dimension) * get_num_groups(dimension) : 1;
}

size_t _CL_OVERLOADABLE get_global_id(unsigned dimension)
{
    return get_local_size(dimension) * get_group_id(dimension) + get_local_id(dimension) +
           get_global_offset(dimension);
}
