/* Copies, maps and fills, and buffers as arguments. */
#include "device.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ADD_ONE "kernel void k(global int *x) { x[get_global_id(0)]++; }"

enum {
    INTS = 2048,
    HALF = INTS / 2, /* so many are a multiple of any device's alignment */
};

static cl_mem second_half(cl_mem whole)
{
    const cl_buffer_region region = {HALF * sizeof(int), HALF * sizeof(int)};
    cl_int status = 0;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    OK(status);
    return part;
}

void host_pointer(void)
{
    static int host[INTS] = {10};
    int got[INTS];
    cl_kernel kernel = kernel_of(ADD_ONE);
    cl_mem buffer = buffer_of(CL_MEM_USE_HOST_PTR, sizeof(host), host);
    launch(kernel, buffer, INTS);
    launch(kernel, buffer, INTS);
    read_back(buffer, sizeof(got), got);
    EQUAL(got[0], 12);
    EQUAL(got[INTS - 1], 2);

    /* What a command has written is not lost to a kernel, and a map shows it in the host's array.
     */
    const int seventy = 70;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof(int), &seventy, 0, NULL, NULL));
    OK(clEnqueueFillBuffer(queue, buffer, &seventy, sizeof(int), sizeof(int), sizeof(int), 0, NULL,
                           NULL));
    launch(kernel, buffer, INTS);
    OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 2 * sizeof(int), sizeof(int), 0, NULL, NULL));
    EQUAL(map(buffer, CL_MAP_READ, 0, sizeof(host)), host);
    for (int i = 0; i < 4; i++)
        EQUAL(host[i], i < 3 ? 71 : 3);
    unmap(buffer, host);

    /* What the host writes in a mapped part reaches the next kernel, and the rest stays. */
    launch(kernel, buffer, INTS);
    EQUAL(map(buffer, CL_MAP_READ | CL_MAP_WRITE, HALF * sizeof(int), sizeof(int)), host + HALF);
    host[HALF] *= 100;
    unmap(buffer, host + HALF);
    launch(kernel, buffer, INTS);
    read_back(buffer, sizeof(got), got);
    EQUAL(got[HALF - 1], 5);
    EQUAL(got[HALF], 401);
    EQUAL(got[HALF + 1], 5);
    OK(clReleaseMemObject(buffer));
}

/* With an event for both calls, for either, and for neither. */
static void map_in_each_way(void *shared)
{
    for (int asked = 3; asked >= 0; asked--) {
        cl_event events[] = {NULL, NULL};
        OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 1, 0, NULL,
                           asked & 1 ? &events[0] : NULL));
        OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, asked & 2 ? &events[1] : NULL));
        OK(clFinish(queue));
        for (int i = 0; i < 2; i++)
            if (asked & (1 << i))
                OK(clWaitForEvents(1, &events[i]) ?: clReleaseEvent(events[i]));
    }
}

void shared_calls(void)
{
    const cl_uint holders = holders_of_context();
    void *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 1, 0);
    map_in_each_way(shared);
    cl_event none = NULL;
    EQUAL(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, &holders, 2, 0, NULL, &none),
          CL_INVALID_VALUE);
    clSVMFree(context, shared);
    wait_for_holders(holders);

    cl_device_svm_capabilities kinds = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof(kinds), &kinds, NULL));
    cl_int own[] = {1, 2, 3, 4};
    const cl_int filled = clEnqueueSVMMemFill(queue, &own[1], &(cl_int){9}, sizeof(*own),
                                              2 * sizeof(*own), 0, NULL, NULL);
    const bool system = kinds & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
    EQUAL(filled == CL_SUCCESS, system);
    if (system) {
        map_in_each_way(own);
        EQUAL(memcmp(own, (cl_int[]){1, 9, 9, 4}, sizeof(own)), 0);
    }
}

void shared_memory(void)
{
    const size_t size = INTS * sizeof(int);
    const size_t items = INTS;
    cl_kernel kernel = kernel_of(ADD_ONE);
    int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    EQUAL(shared != NULL, 1);
    /* Read as a cl_mem, these bytes lead nowhere. */
    const int start = 0x7f7f7f00;
    OK(clEnqueueSVMMemFill(queue, shared, &start, sizeof(start), size, 0, NULL, NULL));
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    OK(clFinish(queue));

    /* A buffer over it is the same memory, and does not free it. */
    cl_mem buffer = buffer_of(CL_MEM_USE_HOST_PTR, size, shared);
    launch(kernel, buffer, INTS);
    OK(clFinish(queue));
    OK(clReleaseMemObject(buffer));
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, size, 0, NULL, NULL));
    EQUAL(shared[0], start + 3);
    EQUAL(shared[INTS - 1], start + 3);
    OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    OK(clFinish(queue));
    clSVMFree(context, shared);
}

/* More than WSL lets the host pin. */
void large_buffers(void)
{
    const size_t size = (size_t)512 << 20;
    cl_kernel kernel = kernel_of(ADD_ONE);
    void *host = calloc(1, size);
    for (int own = 0; own < 2; own++) {
        cl_mem buffer = own ? buffer_of(CL_MEM_USE_HOST_PTR, size, host)
                            : buffer_of(CL_MEM_ALLOC_HOST_PTR, size, NULL);
        int *mapped = map(buffer, CL_MAP_WRITE, 0, sizeof(int));
        *mapped = 41;
        unmap(buffer, mapped);
        launch(kernel, buffer, 1);
        mapped = map(buffer, CL_MAP_READ, 0, sizeof(int));
        EQUAL(*mapped, 42);
        unmap(buffer, mapped);
        OK(clFinish(queue));
        OK(clReleaseMemObject(buffer));
    }
    free(host);
}

void wide_fill(void)
{
    static unsigned char bytes[128 * 79];
    unsigned char pattern[128];
    for (size_t i = 0; i < sizeof(pattern); i++)
        pattern[i] = (unsigned char)(i + 1);
    const size_t repeats[] = {1, 2, 64, 77};
    for (size_t width = 1; width <= sizeof(pattern); width *= 2) {
        for (size_t i = 0; i < sizeof(repeats) / sizeof(*repeats); i++) {
            const size_t size = width * repeats[i];
            memset(bytes, 0, sizeof(bytes));
            cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(bytes), bytes);
            OK(clEnqueueFillBuffer(queue, buffer, pattern, width, width, size, 0, NULL, NULL));
            read_back(buffer, sizeof(bytes), bytes);
            for (size_t at = 0; at < sizeof(bytes); at++)
                EQUAL(bytes[at], at >= width && at < width + size ? pattern[at % width] : 0);
            OK(clReleaseMemObject(buffer));
        }
    }
}

void sub_buffer(void)
{
    const cl_mem_flags kinds[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR,
                                  CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR};
    static int hosts[3][INTS];
    cl_kernel kernel = kernel_of(ADD_ONE);
    for (size_t kind = 0; kind < sizeof(kinds) / sizeof(*kinds); kind++) {
        cl_mem whole = buffer_of(kinds[kind], sizeof(hosts[kind]), hosts[kind]);
        cl_mem part = second_half(whole);
        launch(kernel, whole, INTS);
        launch(kernel, part, HALF);
        int *mapped = map(part, CL_MAP_READ, 0, sizeof(int));
        EQUAL(*mapped, 2);
        unmap(part, mapped);
        int got[INTS];
        read_back(whole, sizeof(got), got);
        for (int i = 0; i < INTS; i++)
            EQUAL(got[i], i < HALF ? 1 : 2);
    }
}

void odd_sub_buffers(void)
{
    unsigned char bytes[32] = {0};
    cl_mem whole = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(bytes), bytes);
    cl_int status = 0;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){3, 20}, &status);
    OK(status);
    OK(clEnqueueFillBuffer(queue, part, "\1\2\3\4", 4, 0, 20, 0, NULL, NULL));
    launch(kernel_of("kernel void k(global char *x) { x[get_global_id(0)] += 10; }"), part, 20);
    read_back(whole, sizeof(bytes), bytes);
    for (int i = 0; i < 32; i++)
        EQUAL(bytes[i], i < 3 || i >= 23 ? 0 : 11 + (i - 3) % 4);
}
