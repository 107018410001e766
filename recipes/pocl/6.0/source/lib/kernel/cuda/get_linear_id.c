/* The work-item functions of OpenCL 2.0. */

size_t _CL_OVERLOADABLE get_global_id(unsigned dimension);
size_t _CL_OVERLOADABLE get_global_offset(unsigned dimension);
size_t _CL_OVERLOADABLE get_global_size(unsigned dimension);
size_t _CL_OVERLOADABLE get_local_id(unsigned dimension);
size_t _CL_OVERLOADABLE get_local_size(unsigned dimension);

#define FROM_OFFSET(dimension) (get_global_id(dimension) - get_global_offset(dimension))
#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))

size_t _CL_OVERLOADABLE get_global_linear_id(void)
{
    return LINEAR(FROM_OFFSET, get_global_size);
}

size_t _CL_OVERLOADABLE get_local_linear_id(void)
{
    return LINEAR(get_local_id, get_local_size);
}

size_t _CL_OVERLOADABLE get_enqueued_local_size(unsigned dimension)
{
    return get_local_size(dimension);
}
