/* What a kernel learns of its launch, and kernels that the compiler must take. */
#include "device.h"

#define FAR ((size_t)5 << 32)

static const size_t OFFSET[] = {FAR + 10, 20, 3 * FAR};

/* Runs the kernel with a buffer of `count` numbers and with `extra`, and reads the buffer back. */
static void run(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                cl_uint extra, cl_ulong *out, size_t count)
{
    const size_t local[] = {2, 1, 1};
    cl_mem buffer = buffer_of(CL_MEM_READ_WRITE, count * sizeof(*out), NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clSetKernelArg(kernel, 1, sizeof(extra), &extra));
    OK(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, NULL));
    read_back(buffer, count * sizeof(*out), out);
    OK(clReleaseMemObject(buffer));
}

void global_offset(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global ulong *out, uint dimension) {"
                                 "    out += 3 * (get_global_id(0) - get_global_offset(0));"
                                 "    out[0] = get_global_id(dimension);"
                                 "    out[1] = get_global_offset(dimension);"
                                 "    out[2] = get_work_dim();"
                                 "}");
    const size_t global[] = {4, 1, 1};
    cl_ulong out[4][3];
    for (cl_uint dimensions = 1; dimensions <= 3; dimensions++) {
        for (cl_uint asked = 0; asked <= 3; asked++) {
            const size_t offset = asked < dimensions ? OFFSET[asked] : 0;
            run(kernel, dimensions, OFFSET, global, asked, out[0], sizeof(out) / sizeof(**out));
            EQUAL(out[3][0], offset + (asked == 0 ? 3 : 0));
            EQUAL(out[3][1], offset);
            EQUAL(out[3][2], dimensions);
        }
    }
    run(kernel, 1, NULL, global, 0, out[0], sizeof(out) / sizeof(**out));
    EQUAL(out[3][0], 3);
    EQUAL(out[3][1], 0);
}

/* Through functions that stay calls, and through a kernel that another kernel calls. */
void launch_values_in_calls(void)
{
    cl_kernel kernel = kernel_of(
        "__attribute__((noinline)) ulong inner(uint d) { return get_global_offset(d); }"
        "__attribute__((noinline)) ulong outer(uint d) { return inner(d) + get_work_dim(); }"
        "kernel __attribute__((reqd_work_group_size(1, 1, 1)))"
        "void other(global ulong *out) { out[get_local_id(0)] = get_global_id(0); }"
        "kernel void k(global ulong *out, uint d) { other(out); out[2] = outer(d); }");
    const size_t global[] = {2, 1, 1};
    cl_ulong out[3];
    run(kernel, 3, OFFSET, global, 2, out, 3);
    EQUAL(out[0], OFFSET[0]);
    EQUAL(out[1], OFFSET[0] + 1);
    EQUAL(out[2], OFFSET[2] + 3);
}

void linear_ids(void)
{
    cl_kernel kernel = kernel_of(
        "kernel void k(global ulong *out, uint base) {"
        "    out[get_global_linear_id()] = base + 1000 * get_enqueued_local_size(0) +"
        "        100 * get_local_linear_id() + 10 * (get_global_id(1) - get_global_offset(1));"
        "}");
    const size_t global[] = {4, 3};
    cl_ulong out[12];
    run(kernel, 2, OFFSET, global, 7, out, 12);
    for (int i = 0; i < 12; i++)
        EQUAL(out[i], 2007 + 100 * (i % 2) + 10 * (i / 4));
}

/* On the CPU device, LLVM's instcombine could do more for this kernel in a second round. */
void second_round(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *x) {"
                                 "    int i = get_local_id(0), j = get_group_id(0);"
                                 "    for (int n = 0; n < x[63]; n++) {"
                                 "        int at = (n + j) * i;"
                                 "        x[at / 8 + at % 8] = 7;"
                                 "    }"
                                 "    x[32 + i] = i / 8 + i % 8;"
                                 "}");
    int x[64] = {[63] = 2};
    const size_t items = 8;
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(x), x);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    read_back(buffer, sizeof(x), x);
    for (int i = 0; i < 8; i++) {
        EQUAL(x[i], 7);
        EQUAL(x[32 + i], i);
    }
}

/* A loop that carries nothing from round to round, so that it starts right at the barrier. */
void loop_after_barrier(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *x) {"
                                 "    global volatile int *own = x + get_local_id(0);"
                                 "    *own = 1;"
                                 "    barrier(CLK_GLOBAL_MEM_FENCE);"
                                 "    do *own *= 3; while (*own < 100);"
                                 "}");
    int x[4] = {0};
    run_group(kernel, 4, x, sizeof(x));
    for (int i = 0; i < 4; i++)
        EQUAL(x[i], 243);
}
