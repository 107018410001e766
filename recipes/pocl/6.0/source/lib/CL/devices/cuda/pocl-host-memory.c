#include "pocl-host-memory.h"

#include <cuda.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

/* From PoCL's pocl_runtime_config.h. */
int pocl_get_int_option(const char *key, int default_value);

#define MIB ((size_t)1 << 20)
#define MOST_IDLE_BYTES (320 * MIB)

enum {
    PAGE = 4096,
    MOST_IDLE_BLOCKS = 64,
    /* Some machines with WSL can pin 500 MB in all. */
    WSL_PINNED_MIB = 320,
};

/* It takes the page before the bytes that are handed out. */
struct block {
    size_t size; /* with that page */
    bool pinned;
    TAILQ_ENTRY(block) in_idle;
};

static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, block) idle = TAILQ_HEAD_INITIALIZER(idle); /* the oldest first */
static size_t idle_bytes, idle_blocks, pinned_bytes, idle_pinned_bytes;

static size_t pinned_limit(void)
{
    const size_t quarter = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 4;
    const int usual = access("/dev/dxg", F_OK) == 0 ? WSL_PINNED_MIB : (int)(quarter / MIB);
    const int chosen = pocl_get_int_option("POCL_CUDA_PINNED_MIB", usual);
    return chosen > 0 ? (size_t)chosen * MIB : 0;
}

static struct block *take(struct block *block)
{
    TAILQ_REMOVE(&idle, block, in_idle);
    idle_blocks--;
    idle_bytes -= block->size;
    idle_pinned_bytes -= block->pinned ? block->size : 0;
    return block;
}

static void discard(struct block *block)
{
    if (!block->pinned) {
        free(block);
        return;
    }
    pinned_bytes -= block->size;
    cuMemFreeHost(block);
}

static void discard_oldest(void)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see TAILQ_REMOVE move the head */
    discard(take(TAILQ_FIRST(&idle)));
}

/* The smallest, unless that wastes half. */
static struct block *reuse(size_t size, bool pinned)
{
    struct block *best = NULL;
    for (struct block *block = TAILQ_FIRST(&idle); block; block = TAILQ_NEXT(block, in_idle))
        if (block->pinned == pinned && block->size >= size && block->size / 2 <= size &&
            (!best || block->size < best->size))
            best = block;
    return best ? take(best) : NULL;
}

static struct block *pin(size_t size)
{
    static size_t limit = SIZE_MAX;
    if (limit == SIZE_MAX)
        limit = pinned_limit();
    if (pinned_bytes - idle_pinned_bytes + size > limit)
        return NULL;
    while (pinned_bytes + size > limit && !TAILQ_EMPTY(&idle))
        discard_oldest();
    void *start = NULL;
    if (cuMemHostAlloc(&start, size, CU_MEMHOSTALLOC_PORTABLE) != CUDA_SUCCESS)
        return NULL;
    pinned_bytes += size;
    struct block *block = start;
    *block = (struct block){.size = size, .pinned = true};
    return block;
}

static struct block *ordinary(size_t size)
{
    struct block *block = aligned_alloc(PAGE, size);
    if (block)
        *block = (struct block){.size = size};
    return block;
}

void *pocl_cuda_host_allocate(size_t size, bool only_pinned)
{
    const size_t whole = (size + PAGE - 1) / PAGE * PAGE + PAGE;
    pthread_mutex_lock(&pool_lock);
    struct block *block = reuse(whole, true) ?: pin(whole);
    if (!block && !only_pinned)
        block = reuse(whole, false) ?: ordinary(whole);
    pthread_mutex_unlock(&pool_lock);
    return block ? (char *)block + PAGE : NULL;
}

void pocl_cuda_host_free(void *bytes)
{
    struct block *block = (struct block *)((char *)bytes - PAGE);
    pthread_mutex_lock(&pool_lock);
    if (block->size > MOST_IDLE_BYTES) {
        discard(block);
    } else {
        while (idle_bytes + block->size > MOST_IDLE_BYTES || idle_blocks == MOST_IDLE_BLOCKS)
            discard_oldest();
        TAILQ_INSERT_TAIL(&idle, block, in_idle);
        idle_blocks++;
        idle_bytes += block->size;
        idle_pinned_bytes += block->pinned ? block->size : 0;
    }
    pthread_mutex_unlock(&pool_lock);
}
