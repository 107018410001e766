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

void unused_constant(void)
{
    cl_kernel kernel =
        kernel_of("kernel void k(global int *v, constant int *c, constant int *none) { *v = 1; }");
    cl_mem constant = buffer_of(CL_MEM_READ_ONLY, sizeof(cl_int), NULL);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &constant));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
    cl_int v = 0;
    run_group(kernel, 1, &v, sizeof(v));
    EQUAL(v, 1);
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
