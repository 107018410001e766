/* Launches that must not end the program: large kernels, and constant and local arguments. */
#include "device.h"

void large_kernel(void)
{
    enum {
        ITEMS = 1 << 18,
    };
    cl_kernel kernel = kernel_of("kernel void k(volatile global ulong16 *v) {"
                                 "    ulong16 a = v[0], b = v[1], c = v[2], d = v[3];"
                                 "    v[4] = mad_sat(a, b, c) + d;"
                                 "    v[5] = mad_sat(b, c, d) + a;"
                                 "}");
    size_t most = 0;
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(most), &most,
                                NULL));
    EQUAL(most < 1024, 1);
    launch(kernel, buffer_of(CL_MEM_READ_WRITE, 6 * sizeof(cl_ulong16), NULL), ITEMS);
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &most, &most, 0, NULL, NULL));
    most++;
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &most, &most, 0, NULL, NULL),
          CL_INVALID_WORK_GROUP_SIZE);
}

void constant_arguments(void)
{
    static cl_int numbers[1 << 16] = {[128] = 20, [(1 << 16) - 1] = 300};
    cl_kernel kernel =
        kernel_of("kernel void k(global int *v, constant int *unused,"
                  "    constant int *none, constant int *part, constant int *whole) {"
                  "    *v = (none == 0) + *part + whole[*v];"
                  "}");
    cl_mem whole = buffer_of(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof(numbers), numbers);
    const cl_buffer_region region = {128 * sizeof(cl_int), sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    const cl_mem arguments[] = {whole, NULL, part, whole};
    for (int i = 0; i < 4; i++)
        OK(clSetKernelArg(kernel, 1 + i, sizeof(cl_mem), &arguments[i]));
    cl_int v = (1 << 16) - 1;
    run_group(kernel, 1, &v, sizeof(v));
    EQUAL(v, 321);
}

/* Pointers that lead to an argument or to the program's own constants, as the data decides. */
void constant_tables(void)
{
    cl_kernel kernel =
        kernel_of("typedef struct { int x[40]; } row;"
                  "constant int filler[16000] = {1}; constant row own[2] = {{{1, 2}}, {{3, 4}}};"
                  "__attribute__((noinline)) int second(constant row *r) { return r->x[1]; }"
                  "kernel void k(global int *v, constant row *given) {"
                  "    const int i = get_local_id(0);"
                  "    constant row *choices[] = {own, given, own + 1, given + 1};"
                  "    const row copy = *choices[v[i]];"
                  "    v[i] = copy.x[v[i] / 4] + 100 * second(choices[v[i]]) +"
                  "        10000 * (i % 2 ? given : own)->x[filler[i]];"
                  "}");
    cl_int given[2][40] = {{5, 6}, {7, 8}};
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(given), given);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer));
    cl_int v[] = {0, 1, 2, 3};
    run_group(kernel, 4, v, sizeof(v));
    const cl_int right[] = {20201, 50605, 10403, 50807};
    for (int i = 0; i < 4; i++)
        EQUAL(v[i], right[i]);
}

void chosen_groups(void)
{
    cl_mem size = number_of(0);
    launch(kernel_of("kernel void k(global int *v) { *v = get_local_size(0); }"), size, 1 << 18);
    EQUAL(value_of(size), 512);
}

void tall_grids(void)
{
    enum {
        GROUPS = 65540,
    };
    static cl_uint got[GROUPS];
    for (int dimension = 1; dimension < 3; dimension++) {
        cl_kernel kernel = kernel_of(
            dimension == 1
                ? "kernel void k(global uint *v) { v[get_global_id(1)] = get_group_id(1) + "
                  "get_num_groups(1); }"
                : "kernel void k(global uint *v) { v[get_group_id(2)] = get_global_id(2) + "
                  "get_global_size(2); }");
        size_t global[] = {1, 1, 1};
        global[dimension] = GROUPS;
        cl_mem buffer = buffer_of(0, sizeof(got), NULL);
        OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
        OK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, (size_t[]){1, 1, 1}, 0, NULL,
                                  NULL));
        read_back(buffer, sizeof(got), got);
        for (int i = 0; i < GROUPS; i++)
            EQUAL(got[i], i + GROUPS);
    }
}

/* Each wide argument follows one of a single byte, and the kernel also reads a byte of it. */
void aligned_arguments(void)
{
    cl_kernel kernel = kernel_of("typedef struct { char byte; long2 wide; } mixed;"
                                 "constant char odd[3] = {1, 2, 3}; constant long even[2] = {4, 5};"
                                 "kernel void k(global long *v, constant char *a, constant mixed "
                                 "*b, local char *c, local mixed *d) {"
                                 "    const long i = v[0];"
                                 "    c[i] = d[i].byte = b[i].byte;"
                                 "    v[0] = ((ulong)b | (ulong)d) % 16 + a[i] + odd[i] + even[i];"
                                 "}");
    char zeros[32] = {0};
    cl_mem constants[] = {buffer_of(CL_MEM_COPY_HOST_PTR, 1, zeros),
                          buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(zeros), zeros)};
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &constants[0]));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &constants[1]));
    OK(clSetKernelArg(kernel, 3, 1, NULL));
    OK(clSetKernelArg(kernel, 4, sizeof(zeros), NULL));
    cl_long v = 0;
    run_group(kernel, 1, &v, sizeof(v));
    EQUAL(v, 5);
}

void byte_pairs(void)
{
    cl_kernel kernel = kernel_of(
        "__attribute__((noinline)) uchar2 swapped(uchar2 pair, uchar n) { return pair.yx + n; }"
        "kernel void k(global int *v, uchar2 first, uchar2 second) {"
        "    const uchar2 pair = swapped((uchar2)(v[0], v[1]), first.y);"
        "    v[0] = first.x, v[1] = second.y, ((global int2 *)v)[1] = convert_int2(pair);"
        "}");
    const cl_uchar2 pairs[] = {{{1, 2}}, {{3, 4}}};
    for (int i = 0; i < 2; i++)
        OK(clSetKernelArg(kernel, 1 + i, sizeof(*pairs), &pairs[i]));
    cl_int v[] = {10, 100, 0, 0};
    run_group(kernel, 1, v, sizeof(v));
    const cl_int right[] = {1, 4, 102, 12};
    for (int i = 0; i < 4; i++)
        EQUAL(v[i], right[i]);
}
