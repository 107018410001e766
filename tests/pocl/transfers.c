/* Rectangles, and copies and maps that are large enough to be shared among threads. */
#include "device.h"

#include <string.h>

void rectangles(void)
{
    /* Each origin lies beyond its row and its slice. */
    const size_t origin[] = {13, 7, 1};
    const size_t region[] = {3, 2, 2};
    const size_t zero[] = {0, 0, 0};
    const size_t first = 13 + 7 * 5 + 15;
    unsigned char small[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    unsigned char large[128] = {0};
    cl_mem from = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(large), large);
    cl_mem to = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(large), large);
    OK(clEnqueueWriteBufferRect(queue, from, CL_TRUE, origin, zero, region, 5, 15, 0, 0, small, 0,
                                NULL, NULL));
    OK(clEnqueueCopyBufferRect(queue, from, to, origin, origin, region, 5, 15, 4, 8, 0, NULL,
                               NULL));
    OK(clEnqueueReadBufferRect(queue, to, CL_TRUE, origin, origin, region, 4, 8, 5, 15, large, 0,
                               NULL, NULL));
    for (size_t i = 0; i < sizeof(small); i++) {
        unsigned char *place = &large[first + i % 3 + i / 3 % 2 * 5 + i / 6 * 15];
        EQUAL(*place, small[i]);
        *place = 0;
    }
    for (size_t i = 0; i < sizeof(large); i++)
        EQUAL(large[i], 0);

    /* A pitch that CUDA does not take. */
    const size_t far = (size_t)1 << 32;
    OK(clEnqueueReadBufferRect(queue, from, CL_TRUE, (size_t[]){first, 0, 0}, zero,
                               (size_t[]){3, 1, 1}, 0, 0, far, far, large, 0, NULL, NULL));
    EQUAL(memcmp(large, small, 3), 0);
}

static unsigned char byte_at(size_t i, int round)
{
    return (unsigned char)(i % 251 + round);
}

void large_copies(void)
{
    const size_t size = (37 << 20) + 3;
    const cl_mem_flags kinds[] = {0, CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR};
    unsigned char *own = calloc(1, size + 2);
    unsigned char *bytes = calloc(1, size + 2);
    for (int kind = 0; kind < 3; kind++) {
        cl_mem buffer = buffer_of(kinds[kind], size + 2, kind == 2 ? own : NULL);
        for (size_t i = 0; i < size; i++)
            bytes[1 + i] = byte_at(i, kind);
        OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 2, size, bytes + 1, 0, NULL, NULL));
        unsigned char *mapped = map(buffer, CL_MAP_READ | CL_MAP_WRITE, 2, size);
        for (size_t i = 0; i < size; i++)
            EQUAL(mapped[i]++, byte_at(i, kind));
        unmap(buffer, mapped);
        mapped = map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 2, 1);
        *mapped = 200;
        unmap(buffer, mapped);
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 2, size, bytes + 1, 0, NULL, NULL));
        for (size_t i = 0; i < size; i++)
            EQUAL(bytes[1 + i], i ? byte_at(i, kind + 1) : 200);
        EQUAL(bytes[0] | bytes[size + 1], 0);
        OK(clReleaseMemObject(buffer));
    }
    free(bytes);
    free(own);
}
