/* The fake driver's memory. It keeps what is written, and refuses what lies outside an allocation.
 * The host cannot touch the card's own memory: those addresses are not valid for a CPU. */
#include "fake.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ON_CARD (UINT64_C(1) << 62)
#define CARD_BYTES ((size_t)8 << 30)

enum kind {
    CARD,
    MANAGED,
    PINNED,
};

struct region {
    enum kind kind;
    uint64_t address;
    size_t size;
    char *bytes;
    int gpu;
    bool with_host; /* managed memory that is attached to it */
    struct region *next;
};

static struct region *regions;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t add_region(enum kind kind, void *bytes, size_t size)
{
    struct region *region = malloc(sizeof(*region));
    const uint64_t address = (uintptr_t)bytes | (kind == CARD ? ON_CARD : 0);
    pthread_mutex_lock(&lock);
    *region = (struct region){kind, address, size, bytes, current->gpu, false, regions};
    regions = region;
    pthread_mutex_unlock(&lock);
    return address;
}

static int allocate(enum kind kind, uint64_t *address, size_t size)
{
    const int status = failure_in_context() ?: size ? 0 : INVALID_VALUE;
    if (status)
        return status;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return OUT_OF_MEMORY;
    *address = add_region(kind, bytes, size);
    return 0;
}

static int release(enum kind kind, uint64_t address)
{
    const int status = failure() ?: finish_all_streams();
    if (status)
        return status;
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
    munmap(region->bytes, region->size);
    free(region);
    return 0;
}

int allocate_on_card(uint64_t *address, size_t size)
{
    return allocate(CARD, address, size);
}

int release_on_card(uint64_t address)
{
    return release(CARD, address);
}

static struct region *region_of(uint64_t address, size_t size)
{
    pthread_mutex_lock(&lock);
    struct region *region = regions;
    while (region && (address < region->address || size > region->size ||
                      address - region->address > region->size - size))
        region = region->next;
    pthread_mutex_unlock(&lock);
    return region;
}

void *memory_at(uint64_t address, size_t size)
{
    const struct region *region = region_of(address, size);
    if (!region || region->with_host || (region->kind == CARD && region->gpu != current->gpu))
        return NULL;
    return region->bytes + (address - region->address);
}

void guard_managed_memory(bool busy)
{
    pthread_mutex_lock(&lock);
    for (const struct region *region = regions; region; region = region->next)
        if (region->kind == MANAGED && !shares_managed_memory())
            mprotect(region->bytes, region->size,
                     busy && !region->with_host ? PROT_NONE : PROT_READ | PROT_WRITE);
    pthread_mutex_unlock(&lock);
}

/* For an address that may be the host's too. */
static void *anywhere(uint64_t address, size_t size)
{
    if (address & ON_CARD && !region_of(address, size))
        return NULL;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the API has such pointers as numbers */
    return (void *)(uintptr_t)(address & ~ON_CARD);
}

struct copy {
    void *to;
    const void *from;
    size_t size;
};

static int do_copy(const void *data)
{
    const struct copy *copy = data;
    memmove(copy->to, copy->from, copy->size);
    return 0;
}

static int copy(uint64_t to, uint64_t from, size_t size, struct stream *stream)
{
    const struct copy work = {anywhere(to, size), anywhere(from, size), size};
    if (!work.to || !work.from)
        return INVALID_VALUE;
    const bool known = region_of(to, size) && region_of(from, size);
    return (known ? defer : do_in_turn)(stream, do_copy, &work, sizeof(work));
}

struct fill {
    char *bytes;
    uint32_t pattern;
    size_t width, count;
};

static int do_fill(const void *data)
{
    const struct fill *fill = data;
    for (size_t i = 0; i < fill->count; i++)
        memcpy(fill->bytes + i * fill->width, &fill->pattern, fill->width);
    return 0;
}

static int fill(uint64_t address, uint32_t pattern, size_t width, size_t count,
                struct stream *stream)
{
    const struct fill work = {anywhere(address, width * count), pattern, width, count};
    if (!region_of(address, width * count) || address % width)
        return INVALID_VALUE;
    return failure() ?: defer(stream, do_fill, &work, sizeof(work));
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = CARD_BYTES;
    return failure();
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *available = *total = CARD_BYTES;
    return failure_in_context();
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

/* Only whether the driver knows the address. */
int cuPointerGetAttribute(void *answer, int attribute, uint64_t address)
{
    return failure() ?: region_of(address, 1) ? 0 : INVALID_VALUE;
}

struct attachment {
    struct region *region;
    bool with_host;
};

static int attach(const void *data)
{
    const struct attachment *attachment = data;
    attachment->region->with_host = attachment->with_host;
    return 0;
}

int cuStreamAttachMemAsync(struct stream *stream, uint64_t address, size_t size, unsigned flags)
{
    const struct attachment work = {region_of(address, 1), flags == 2};
    if (!work.region || work.region->kind != MANAGED || work.region->address != address)
        return INVALID_VALUE;
    return failure() ?: defer(stream, attach, &work, sizeof(work));
}

int cuMemcpyAsync(uint64_t to, uint64_t from, size_t size, struct stream *stream)
{
    return failure() ?: copy(to, from, size, stream);
}

int cuMemcpyHtoDAsync_v2(uint64_t to, uint64_t from, size_t size, struct stream *stream)
{
    return region_of(to, size) ? cuMemcpyAsync(to, from, size, stream) : INVALID_VALUE;
}

int cuMemcpyDtoHAsync_v2(uint64_t to, uint64_t from, size_t size, struct stream *stream)
{
    return region_of(from, size) ? cuMemcpyAsync(to, from, size, stream) : INVALID_VALUE;
}

int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size, struct stream *stream)
{
    return region_of(to, size) ? cuMemcpyDtoHAsync_v2(to, from, size, stream) : INVALID_VALUE;
}

int cuMemcpyPeerAsync(uint64_t to, const struct context *to_context, uint64_t from,
                      const struct context *from_context, size_t size, struct stream *stream)
{
    const struct region *target = region_of(to, size);
    const struct region *source = region_of(from, size);
    if (!target || !source || target->gpu != to_context->gpu || source->gpu != from_context->gpu)
        return INVALID_VALUE;
    return cuMemcpyAsync(to, from, size, stream);
}

/* CUDA_MEMCPY3D, and CUDA_MEMCPY3D_PEER. */
struct box {
    struct corner {
        size_t x, y, z, level;
        int memory_type; /* 1 is the host's, and 3 an array */
        uint64_t host, device;
        const struct array *array;
        const struct context *context;
        size_t pitch, height;
    } from, to;
    size_t width, height, depth;
};

static uint64_t row_of(const struct corner *corner, size_t y, size_t z)
{
    if (corner->memory_type == 3)
        return byte_in(corner->array, corner->x, corner->y + y, corner->z + z);
    return (corner->memory_type == 1 ? corner->host : corner->device) +
           ((corner->z + z) * corner->height + corner->y + y) * corner->pitch + corner->x;
}

static bool holds(const struct corner *corner, const struct box *box)
{
    if (corner->memory_type != 3)
        return corner->pitch <= INT32_MAX && corner->x + box->width <= corner->pitch &&
               corner->y + box->height <= corner->height;
    const size_t *size = corner->array->shape.size;
    return region_of(corner->array->address, 1)->gpu == (corner->context ?: current)->gpu &&
           corner->x + box->width <= size[0] * pixel_bytes(corner->array) &&
           corner->y + box->height <= size[1] && corner->z + box->depth <= size[2];
}

int cuMemcpy3DAsync_v2(const struct box *box, struct stream *stream)
{
    int status = holds(&box->to, box) && holds(&box->from, box) ? failure() : INVALID_VALUE;
    /* NVIDIA's driver does nothing between the layers of one array. */
    if (box->to.memory_type == 3 && box->to.array == box->from.array &&
        box->to.array->shape.flags & 1)
        return status;
    for (size_t z = 0; z < box->depth; z++)
        for (size_t y = 0; y < box->height && !status; y++)
            status = copy(row_of(&box->to, y, z), row_of(&box->from, y, z), box->width, stream);
    return status;
}

int cuMemcpy3DPeerAsync(const struct box *box, struct stream *stream)
{
    return cuMemcpy3DAsync_v2(box, stream);
}

int cuMemsetD8Async(uint64_t address, uint8_t pattern, size_t count, struct stream *stream)
{
    return fill(address, pattern, sizeof(pattern), count, stream);
}

int cuMemsetD16Async(uint64_t address, uint16_t pattern, size_t count, struct stream *stream)
{
    return fill(address, pattern, sizeof(pattern), count, stream);
}

int cuMemsetD32Async(uint64_t address, uint32_t pattern, size_t count, struct stream *stream)
{
    return fill(address, pattern, sizeof(pattern), count, stream);
}
