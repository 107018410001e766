/* The fake driver's memory. It keeps what is written, and refuses what lies outside an allocation.
 * The host cannot touch the card's own memory: those addresses are not valid for a CPU. */
#include "fake.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define ON_CARD (UINT64_C(1) << 62)
#define CARD_BYTES ((size_t)8 << 30)

enum kind {
    CARD,
    MANAGED,
    PINNED,
    REGISTERED,
};

struct region {
    enum kind kind;
    uint64_t address;
    size_t size;
    char *bytes;
    struct region *next;
};

static struct region *regions;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t add_region(enum kind kind, void *bytes, size_t size)
{
    struct region *region = malloc(sizeof(*region));
    const uint64_t address = (uintptr_t)bytes | (kind == CARD ? ON_CARD : 0);
    pthread_mutex_lock(&lock);
    *region = (struct region){kind, address, size, bytes, regions};
    regions = region;
    pthread_mutex_unlock(&lock);
    return address;
}

static int allocate(enum kind kind, uint64_t *address, size_t size)
{
    void *bytes = size ? calloc(1, size) : NULL;
    if (!bytes)
        return size ? OUT_OF_MEMORY : INVALID_VALUE;
    *address = add_region(kind, bytes, size);
    return 0;
}

static int release(enum kind kind, uint64_t address)
{
    pthread_mutex_lock(&lock);
    struct region **link = &regions;
    while (*link && ((*link)->address != address || (*link)->kind != kind))
        link = &(*link)->next;
    struct region *region = *link;
    if (region)
        *link = region->next;
    pthread_mutex_unlock(&lock);
    if (!region)
        return INVALID_VALUE;
    if (kind != REGISTERED)
        free(region->bytes);
    free(region);
    return 0;
}

void *memory_at(uint64_t address, size_t size)
{
    char *bytes = NULL;
    pthread_mutex_lock(&lock);
    for (const struct region *region = regions; region && !bytes; region = region->next)
        if (address >= region->address && size <= region->size &&
            address - region->address <= region->size - size)
            bytes = region->bytes + (address - region->address);
    pthread_mutex_unlock(&lock);
    return bytes;
}

/* For an address that may be the host's too. */
static void *anywhere(uint64_t address, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the API has such pointers as numbers */
    return address & ON_CARD ? memory_at(address, size) : (void *)(uintptr_t)address;
}

static int copy(void *to, const void *from, size_t size)
{
    if (!to || !from)
        return INVALID_VALUE;
    memmove(to, from, size);
    return 0;
}

static int fill(uint64_t address, const void *pattern, size_t width, size_t count)
{
    char *bytes = memory_at(address, width * count);
    if (!bytes || address % width)
        return INVALID_VALUE;
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * width, pattern, width);
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = CARD_BYTES;
    return 0;
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *available = *total = CARD_BYTES;
    return 0;
}

int cuMemAlloc_v2(uint64_t *address, size_t size)
{
    return allocate(CARD, address, size);
}

int cuMemAllocManaged(uint64_t *address, size_t size, unsigned flags)
{
    return allocate(MANAGED, address, size);
}

int cuMemFree_v2(uint64_t address)
{
    return release(address & ON_CARD ? CARD : MANAGED, address);
}

int cuMemHostAlloc(uint64_t *address, size_t size, unsigned flags)
{
    return allocate(PINNED, address, size);
}

int cuMemFreeHost(void *host)
{
    return release(PINNED, (uintptr_t)host);
}

int cuMemHostRegister_v2(void *host, size_t size, unsigned flags)
{
    add_region(REGISTERED, host, size);
    return 0;
}

int cuMemHostUnregister(void *host)
{
    return release(REGISTERED, (uintptr_t)host);
}

int cuMemHostGetDevicePointer_v2(uint64_t *address, void *host, unsigned flags)
{
    *address = (uintptr_t)host;
    return memory_at(*address, 1) ? 0 : INVALID_VALUE;
}

int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t size)
{
    return copy(memory_at(to, size), from, size);
}

int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t size)
{
    return copy(to, memory_at(from, size), size);
}

int cuMemcpy(uint64_t to, uint64_t from, size_t size)
{
    return copy(anywhere(to, size), anywhere(from, size), size);
}

/* All that is queued is done at once. */

int cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t size, void *stream)
{
    return cuMemcpyHtoD_v2(to, from, size);
}

int cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t size, void *stream)
{
    return cuMemcpyDtoH_v2(to, from, size);
}

int cuMemcpyAsync(uint64_t to, uint64_t from, size_t size, void *stream)
{
    return cuMemcpy(to, from, size);
}

int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size, void *stream)
{
    return copy(memory_at(to, size), memory_at(from, size), size);
}

int cuMemcpyPeerAsync(uint64_t to, void *to_context, uint64_t from, void *from_context, size_t size,
                      void *stream)
{
    return cuMemcpyDtoDAsync_v2(to, from, size, stream);
}

/* CUDA_MEMCPY3D. */
struct box {
    struct corner {
        size_t x, y, z, level;
        int memory_type; /* 1 is the host's */
        char *host;
        uint64_t device;
        void *array, *reserved;
        size_t pitch, height;
    } from, to;
    size_t width, height, depth;
};

static void *row_of(const struct corner *corner, size_t y, size_t z, size_t width)
{
    const size_t offset =
        ((corner->z + z) * corner->height + corner->y + y) * corner->pitch + corner->x;
    return corner->memory_type == 1 ? corner->host + offset
                                    : memory_at(corner->device + offset, width);
}

int cuMemcpy3DAsync_v2(const struct box *box, void *stream)
{
    int status = 0;
    for (size_t z = 0; z < box->depth; z++)
        for (size_t y = 0; y < box->height && !status; y++)
            status = copy(row_of(&box->to, y, z, box->width), row_of(&box->from, y, z, box->width),
                          box->width);
    return status;
}

int cuMemsetD8Async(uint64_t address, uint8_t pattern, size_t count, void *stream)
{
    return fill(address, &pattern, sizeof(pattern), count);
}

int cuMemsetD16Async(uint64_t address, uint16_t pattern, size_t count, void *stream)
{
    return fill(address, &pattern, sizeof(pattern), count);
}

int cuMemsetD32Async(uint64_t address, uint32_t pattern, size_t count, void *stream)
{
    return fill(address, &pattern, sizeof(pattern), count);
}
