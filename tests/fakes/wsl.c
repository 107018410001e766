/* WSL's libcuda.so.1, with all that WSL's driver is known to lack. Like the real one, it lies in
 * front of a driver in /usr/lib/wsl/drivers, which is NVIDIA's own or the fake. It needs that file
 * as a library, so what it does not define itself is found there.
 *
 * The card has 4 GB and grants more than that. The host can pin 500 MB. Managed memory is not for
 * the CPU and the GPU at once, and nothing is shared with OpenGL. Variables choose the rest:
 *
 *     WSL_ATTRIBUTE_113=1     read-only host memory can be registered; the default is 0
 *     WSL_STREAM_WAIT=1       cuStreamWaitValue32 works; by default it is not supported
 *     WSL_WATCHDOG=1          Windows stops every kernel
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The prototypes are in cuda.h, which is not on every machine that runs the tests. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define CARD_BYTES ((size_t)4 << 30)
#define PINNED_BYTES ((size_t)500 * 1000 * 1000)
/* The driver's own function of that name. */
#define REAL(name)                                                                                 \
    ({                                                                                             \
        static typeof(&(name)) real;                                                               \
        real ?: (real = dlsym(dlopen(DRIVER, RTLD_LAZY | RTLD_NOLOAD), #name));                    \
    })

enum {
    OUT_OF_MEMORY = 2,
    LAUNCH_TIMEOUT = 702,
    NOT_SUPPORTED = 801,
};

/* The allocations of one kind. */
struct ledger {
    struct entry {
        uint64_t address;
        size_t size;
        struct entry *next;
    } * entries;
    size_t total;
};

static struct ledger card, pinned;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_set(const char *variable)
{
    return strcmp(getenv(variable) ?: "", "1") == 0;
}

static void enter(struct ledger *ledger, uint64_t address, size_t size)
{
    struct entry *entry = malloc(sizeof(*entry));
    pthread_mutex_lock(&lock);
    *entry = (struct entry){address, size, ledger->entries};
    ledger->entries = entry;
    ledger->total += size;
    pthread_mutex_unlock(&lock);
}

static void strike(struct ledger *ledger, uint64_t address)
{
    pthread_mutex_lock(&lock);
    struct entry **link = &ledger->entries;
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    struct entry *entry = *link;
    if (entry) {
        *link = entry->next;
        ledger->total -= entry->size;
    }
    pthread_mutex_unlock(&lock);
    free(entry);
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const int status = REAL(cuDeviceGetAttribute)(value, attribute, device);
    switch (attribute) {
    case 17: /* a watchdog */
        *value = 1;
        break;
    case 88: /* pageable memory */
    case 89: /* managed memory while a kernel runs */
    case 91: /* the host's address for registered memory */
    case 100:
        *value = 0;
        break;
    case 113:
        *value = is_set("WSL_ATTRIBUTE_113");
        break;
    default:
        break;
    }
    return status;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = CARD_BYTES;
    return 0;
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *total = CARD_BYTES;
    *available = card.total < CARD_BYTES ? CARD_BYTES - card.total : 0;
    return 0;
}

int cuMemAlloc_v2(uint64_t *address, size_t size)
{
    const int status = REAL(cuMemAlloc_v2)(address, size);
    if (!status)
        enter(&card, *address, size);
    return status;
}

int cuMemFree_v2(uint64_t address)
{
    strike(&card, address);
    return REAL(cuMemFree_v2)(address);
}

/* CUDA_ARRAY3D_DESCRIPTOR. This counts 4 bytes for any channel. */
struct shape {
    size_t width, height, depth;
    unsigned format, channels;
};

int cuArray3DCreate_v2(uint64_t *array, const struct shape *shape)
{
    const int status = REAL(cuArray3DCreate_v2)(array, shape);
    if (!status)
        enter(&card, *array,
              shape->width * shape->height * (shape->depth ?: 1) * shape->channels * 4);
    return status;
}

int cuArrayDestroy(uint64_t array)
{
    strike(&card, array);
    return REAL(cuArrayDestroy)(array);
}

int cuMemHostAlloc(void **host, size_t size, unsigned flags)
{
    const int status = pinned.total + size > PINNED_BYTES ? OUT_OF_MEMORY
                                                          : REAL(cuMemHostAlloc)(host, size, flags);
    if (!status)
        enter(&pinned, (uintptr_t)*host, size);
    return status;
}

int cuMemAllocHost_v2(void **host, size_t size)
{
    return cuMemHostAlloc(host, size, 0);
}

int cuMemFreeHost(void *host)
{
    strike(&pinned, (uintptr_t)host);
    return REAL(cuMemFreeHost)(host);
}

int cuMemHostRegister_v2(void *host, size_t size, unsigned flags)
{
    const unsigned read_only = 8;
    if (flags & read_only && !is_set("WSL_ATTRIBUTE_113"))
        return NOT_SUPPORTED;
    const int status = pinned.total + size > PINNED_BYTES
                           ? OUT_OF_MEMORY
                           : REAL(cuMemHostRegister_v2)(host, size, flags);
    if (!status)
        enter(&pinned, (uintptr_t)host, size);
    return status;
}

int cuMemHostUnregister(void *host)
{
    strike(&pinned, (uintptr_t)host);
    return REAL(cuMemHostUnregister)(host);
}

int cuLaunchKernel(void *kernel, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                   unsigned x, unsigned y, unsigned z, unsigned shared_bytes, void *stream,
                   void **arguments, void **extra)
{
    if (is_set("WSL_WATCHDOG"))
        return LAUNCH_TIMEOUT;
    return REAL(cuLaunchKernel)(kernel, groups_x, groups_y, groups_z, x, y, z, shared_bytes, stream,
                                arguments, extra);
}

#define STREAM_WAIT(name)                                                                          \
    int name(void *stream, uint64_t address, uint32_t value, unsigned flags)                       \
    {                                                                                              \
        return is_set("WSL_STREAM_WAIT") ? REAL(name)(stream, address, value, flags)               \
                                         : NOT_SUPPORTED;                                          \
    }
#define UNSUPPORTED(name)                                                                          \
    int name(void)                                                                                 \
    {                                                                                              \
        return NOT_SUPPORTED;                                                                      \
    }

/* clang-format off */
STREAM_WAIT(cuStreamWaitValue32) STREAM_WAIT(cuStreamWaitValue32_v2)
UNSUPPORTED(cuGLGetDevices_v2) UNSUPPORTED(cuGraphicsGLRegisterBuffer)
UNSUPPORTED(cuGraphicsGLRegisterImage)
    /* clang-format on */
