/* Parts of OpenCL C that an install's own check of the built-in functions does not reach. */
#include "device.h"

#include <float.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

void rotations(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global ulong *v) {"
                                 "    const ulong x = v[0], n = v[1], left = x << n;"
                                 "    v[0] = rotate(x, n);"
                                 "    v[1] = x >> v[2] | x << -v[2];"
                                 "    v[2] = left | x >> -n;"
                                 "    v[3] = left;"
                                 "}");
    const cl_ulong x = 0x8123456789abcdef;
    const cl_ulong counts[] = {0, 1, 63, 64, 65, 200, (cl_ulong)-3, 0x100000005};
    for (size_t i = 0; i < sizeof(counts) / sizeof(*counts); i++) {
        const cl_ulong n = counts[i];
        cl_ulong v[] = {x, n, -n, 0};
        run_group(kernel, 1, v, sizeof(v));
        for (int form = 0; form < 3; form++)
            EQUAL(v[form], x << n % 64 | x >> -n % 64);
    }
}

void least_integer(void)
{
    cl_int v[] = {INT_MIN, 0};
    run_group(kernel_of("kernel void k(global int *v) { v[1] = abs(v[0]) >> 31; }"), 1, v,
              sizeof(v));
    EQUAL(v[1], 1);
}

void fourth_dimension(void)
{
    cl_uint v[] = {3, 0};
    run_group(kernel_of("kernel void k(global uint *v) {"
                        "    v[1] = 10 * get_local_size(v[0]) + get_num_groups(v[0]);"
                        "}"),
              1, v, sizeof(v));
    EQUAL(v[1], 11);
}

void native_lanes(void)
{
    cl_int v[] = {1, 2, 3, 4, 1, 2, 3, 0};
    run_group(
        kernel_of("kernel void k(global int4 *v) {"
                  "    v[0] = convert_int4_rte(native_exp10(convert_float4(v[0])));"
                  "    v[1].xyz = convert_int3_rte(native_divide(6, convert_float3(v[1].xyz)));"
                  "}"),
        1, v, sizeof(v));
    const cl_int right[] = {10, 100, 1000, 10000, 6, 3, 2, 0};
    for (int i = 0; i < 8; i++)
        EQUAL(v[i], right[i]);
}

void generic_pointers(void)
{
    cl_int v[] = {0, 1, 2};
    run_group(
        kernel_of(
            "kernel void k(global int *v) {"
            "    local int shared;"
            "    int own, *places[] = {v, &shared, &own}, *p = places[v[get_local_id(0)]];"
            "    v[get_local_id(0)] = 100 * !!to_global(p) + 10 * !!to_local(p) + !!to_private(p);"
            "}"),
        3, v, sizeof(v));
    EQUAL(v[0], 100);
    EQUAL(v[1], 10);
    EQUAL(v[2], 1);
}

void null_pointers(void)
{
    cl_int v[] = {0, 0};
    run_group(kernel_of("kernel void k(global int *v) {"
                        "    local int *near = NULL;"
                        "    global int *far = NULL;"
                        "    int *any = near;"
                        "    v[0] = any == NULL;"
                        "    v[1] = far == any;"
                        "}"),
              1, v, sizeof(v));
    EQUAL(v[0], 1);
    EQUAL(v[1], 1);
}

/* As halves, 2.5 is 0x4100; as a float, 7.5 is 0x40f00000. */
void low_bytes(void)
{
    struct {
        cl_float x;
        cl_uchar bytes[4];
    } v = {2.5F, {9, 9, 9, 9}};
    run_group(kernel_of("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                        "kernel void k(global float *v) {"
                        "    volatile global uchar *bytes = (global uchar *)(v + 1);"
                        "    bytes[0] = as_ushort((half)v[0]);"
                        "    bytes[1] = as_ushort(convert_half_rtz(v[0]));"
                        "    bytes[2] = as_uint(3 * v[0]);"
                        "}"),
              1, &v, sizeof(v));
    for (int i = 0; i < 3; i++)
        EQUAL(v.bytes[i], 0);
}

void largest_numbers(void)
{
    cl_double v[] = {0x1.0000000000001p64, DBL_MAX};
    run_group(kernel_of("kernel void k(global double *v) { v[0] = hypot(v[0], v[1]); }"), 1, v,
              sizeof(v));
    EQUAL(v[0] == DBL_MAX, 1);
}

/* Many groups count under a lock, so each must see what the last one wrote. */
void ordered_atomics(void)
{
    enum {
        GROUPS = 2000,
    };
    cl_kernel kernel =
        kernel_of("typedef struct { atomic_flag lock; int count; atomic_float sum, tiny; "
                  "atomic_double wide; } totals;"
                  "kernel void k(global totals *s) {"
                  "    while (atomic_flag_test_and_set_explicit(&s->lock, memory_order_acquire)) {}"
                  "    s->count++;"
                  "    atomic_flag_clear_explicit(&s->lock, memory_order_release);"
                  "    atomic_fetch_add(&s->sum, 2.0f);"
                  "    atomic_fetch_add(&s->tiny, as_float(1));"
                  "    atomic_fetch_sub(&s->wide, 1.0);"
                  "}");
    struct {
        cl_int lock, count;
        cl_float sum;
        cl_uint tiny;
        cl_double wide;
    } all = {0};
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(all), &all);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){GROUPS}, &(size_t){1}, 0, NULL,
                              NULL));
    read_back(buffer, sizeof(all), &all);
    EQUAL(all.count, GROUPS);
    EQUAL(all.sum, 2 * GROUPS);
    EQUAL(all.tiny, GROUPS);
    EQUAL(all.wide, -GROUPS);
}

/* The second sub-group has 8 work-items. */
void sub_groups(void)
{
    enum {
        ITEMS = 40,
    };
    cl_kernel kernel = kernel_of("kernel void k(global long4 *v) {"
                                 "    const long id = get_local_id(0);"
                                 "    v[id] = (long4)(sub_group_reduce_max(id << 32),"
                                 "                    sub_group_scan_exclusive_add(2.0f),"
                                 "                    sub_group_shuffle_xor((double)id, 1),"
                                 "                    sub_group_ballot(id & 1).x);"
                                 "}");
    cl_long v[ITEMS][4] = {0};
    run_group(kernel, ITEMS, v, sizeof(v));
    for (int i = 0; i < ITEMS; i++) {
        EQUAL(v[i][0], (i < 32 ? 31L : 39L) << 32);
        EQUAL(v[i][1], 2 * (i % 32));
        EQUAL(v[i][2], i ^ 1);
        EQUAL(v[i][3], i < 32 ? 0xaaaaaaaa : 0xaa);
    }
    size_t count = 0;
    OK(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                               sizeof(size_t), &(size_t){ITEMS}, sizeof(count), &count, NULL));
    EQUAL(count, 2);
}

/* It reads the file behind stdout, so the text must have left the C library's buffer. */
void printing(void)
{
#define SIXTEEN "7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7"
    static const char right[] = "[   10|-0x1p+0|ffffffffffffffff|  ab||INF|z|100%]\n"
                                "fe,ff -2,-1 0.5,1.5,2.5\n" SIXTEEN " " SIXTEEN " " SIXTEEN "\n"
                                "%\n";
    cl_kernel kernel =
        kernel_of("kernel void k(global int *v) {"
                  "    v[0] = printf(\"[%5d|%.0a|%lx|%4.2s|%s|%F|%c|100%%]\\n\", 10, -1.0f, -1L, "
                  "\"abc\", \"\","
                  "                  INFINITY, 'z');"
                  "    printf(\"%v2hhx %v2hhd %.1v3hlf\\n\", (char2)(-2, -1), (char2)(-2, -1),"
                  "           (float3)(0.5f, 1.5f, 2.5f));"
                  "    printf(\"%v16hld %v16hd %v16lu\\n\", (int16)7, (short16)7, (ulong16)7);"
                  "    printf(\"%%\\n\");"
                  "}");
    FILE *file = tmpfile();
    EQUAL(file && dup2(fileno(file), STDOUT_FILENO) == STDOUT_FILENO, 1);
    cl_int status = 1;
    run_group(kernel, 1, &status, sizeof(status));
    char text[2 * sizeof(right)] = "";
    if (pread(STDOUT_FILENO, text, sizeof(text) - 1, 0) < 0 || strcmp(text, right) != 0)
        fprintf(stderr, "it printed:\n%s", text);
    EQUAL(strcmp(text, right), 0);
    EQUAL(status, 0);
}
