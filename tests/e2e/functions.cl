/* What the recipe's patches change on PoCL 6.0's CUDA device. */
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* x has 3 numbers for each work-item, which come in as one value. The counts start at 0. */
kernel void builtins(global float *x, global int *small, global ulong *large)
{
    const int id = get_global_id(0);
    x[3 * id] = erf(x[3 * id]);
    read_mem_fence(CLK_GLOBAL_MEM_FENCE);
    x[3 * id + 1] = erfc(x[3 * id + 1]);
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    x[3 * id + 2] = pown(x[3 * id + 2], id % 5);
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#define COUNT(to, type)                                                                            \
    atom_inc(to), atom_dec(to + 1), atom_add(to + 2, (type)id), atom_sub(to + 3, (type)id),        \
        atom_max(to + 4, (type)id), atom_min(to + 5, (type)-id), atom_or(to + 6, (type)id),        \
        atom_xor(to + 7, (type)(id * id)), atom_and(to + 8, (type)id), atom_xchg(to + 9, (type)7), \
        atom_cmpxchg(to + 10, (type)0, (type)9)
    COUNT(small, int);
    COUNT(large, ulong);
}

struct pair {
    char tag;
    long value;
};

/* This one stays a call. */
__attribute__((noinline)) int times(constant int *scale, local const int *value, struct pair pair)
{
    return scale[0] * value[get_local_id(0)] + pair.tag;
}

__attribute__((noinline)) int place(uint dimension)
{
    return get_global_id(dimension) + 1000 * get_global_offset(dimension);
}

/* Each work-item tells where it is, by way of each kind of argument. */
kernel void places(global int *out, constant int *scale, local int *shared, struct pair pair)
{
    local int own[1];
    const size_t item = get_global_linear_id() * get_enqueued_local_size(0) + get_local_linear_id();
    own[0] = place(get_work_dim() - 1);
    shared[0] = place(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * item] = times(scale, shared, pair);
    out[2 * item + 1] = own[0] + pair.value;
}

/* The compiler may count on this size, which is large enough for the driver to be told of it. */
kernel __attribute__((reqd_work_group_size(32, 16, 1))) void sizes(global int *out)
{
    out[get_local_linear_id()] = 1000 * get_local_size(1) + 32 * get_local_id(1) + get_local_id(0);
}
