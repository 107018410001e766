/* The driver takes ordinary memory through a pinned buffer with one thread, which is slower than
 * the bus. A large copy does so here with several. Each has two slots: it works on one while the
 * GPU works on the other. */
#include "pocl-transfers.h"

#include "pocl-host-memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <string.h>

enum {
    CHUNK = 1 << 20,
    MOST_CARRIERS = 8,
    BYTES_FOR_A_CARRIER = 4 << 20,
};

struct transfer {
    CUcontext context;
    CUstream stream;
    bool uploads;
    CUdeviceptr device;
    char *host;
    /* For an array in place of `device`. Sizes and offsets then count its rows without gaps. */
    const CUDA_MEMCPY3D *box;
    size_t size;
    size_t taken; /* by all carriers */
};

struct slot {
    char *bytes;
    CUevent copied; /* by the GPU */
    size_t offset, size;
};

struct carrier {
    struct transfer *transfer;
    struct slot slots[2];
    pthread_t thread;
    CUresult error;
};

static void copy_on_host(const struct transfer *transfer, const struct slot *slot)
{
    const CUDA_MEMCPY3D *box = transfer->box;
    const size_t row = box ? box->WidthInBytes : slot->size;
    const size_t pitch = !box ? 0 : transfer->uploads ? box->srcPitch : box->dstPitch;
    char *host = transfer->host + (box ? slot->offset / row * pitch : slot->offset);
    for (char *own = slot->bytes; own < slot->bytes + slot->size; own += row, host += pitch)
        memcpy(transfer->uploads ? own : host, transfer->uploads ? host : own, row);
}

static CUresult copy_on_gpu(const struct transfer *transfer, const struct slot *slot)
{
    const CUdeviceptr device = transfer->device + slot->offset;
    if (!transfer->box)
        return transfer->uploads
                   ? cuMemcpyHtoDAsync(device, slot->bytes, slot->size, transfer->stream)
                   : cuMemcpyDtoHAsync(slot->bytes, device, slot->size, transfer->stream);
    CUDA_MEMCPY3D part = *transfer->box;
    part.Height = part.srcHeight = part.dstHeight = slot->size / part.WidthInBytes;
    part.srcPitch = part.dstPitch = part.WidthInBytes;
    part.srcHost = part.dstHost = slot->bytes;
    *(transfer->uploads ? &part.dstY : &part.srcY) += slot->offset / part.WidthInBytes;
    return cuMemcpy3DAsync(&part, transfer->stream);
}

/* Leaves the slot empty if nothing remains. */
static CUresult load(struct transfer *transfer, struct slot *slot)
{
    const size_t most = transfer->box ? CHUNK - CHUNK % transfer->box->WidthInBytes : CHUNK;
    slot->offset = __atomic_fetch_add(&transfer->taken, most, __ATOMIC_RELAXED);
    if (slot->offset >= transfer->size)
        return CUDA_SUCCESS;
    slot->size = transfer->size - slot->offset < most ? transfer->size - slot->offset : most;
    if (transfer->uploads)
        copy_on_host(transfer, slot);
    return copy_on_gpu(transfer, slot) ?: cuEventRecord(slot->copied, transfer->stream);
}

static CUresult unload(const struct transfer *transfer, struct slot *slot)
{
    const CUresult error = slot->size ? cuEventSynchronize(slot->copied) : CUDA_SUCCESS;
    if (!error && slot->size && !transfer->uploads)
        copy_on_host(transfer, slot);
    slot->size = 0;
    return error;
}

static void *carry(void *argument)
{
    struct carrier *carrier = argument;
    struct slot *slots = carrier->slots;
    CUresult error = cuCtxSetCurrent(carrier->transfer->context)
                         ?: cuEventCreate(&slots[0].copied, CU_EVENT_DISABLE_TIMING)
                         ?: cuEventCreate(&slots[1].copied, CU_EVENT_DISABLE_TIMING);
    for (int turn = 0; !error; turn ^= 1) {
        error = unload(carrier->transfer, &slots[turn]) ?: load(carrier->transfer, &slots[turn]);
        if (!slots[0].size && !slots[1].size)
            break;
    }
    for (int i = 0; i < 2; i++)
        if (slots[i].copied)
            cuEventDestroy(slots[i].copied);
    carrier->error = error;
    return NULL;
}

/* Less than two if they would gain nothing. */
static size_t carriers_for(const struct transfer *transfer)
{
    size_t count = transfer->size / BYTES_FOR_A_CARRIER;
    cpu_set_t cores;
    CUmemorytype type = CU_MEMORYTYPE_HOST;
    /* The driver knows nothing of ordinary memory. */
    if (count < 2 || sched_getaffinity(0, sizeof(cores), &cores) != 0 ||
        cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                              (CUdeviceptr)transfer->host) == CUDA_SUCCESS)
        return 0;
    count = count < (size_t)CPU_COUNT(&cores) ? count : (size_t)CPU_COUNT(&cores);
    return count < MOST_CARRIERS ? count : MOST_CARRIERS;
}

static CUresult carry_together(struct transfer *transfer, size_t count, char *pinned)
{
    /* Else they would all spin until the stream's earlier work is over. */
    CUresult error = cuCtxGetCurrent(&transfer->context) ?: cuStreamSynchronize(transfer->stream);
    if (error)
        return error;
    struct carrier carriers[MOST_CARRIERS];
    for (size_t i = 0; i < count; i++) {
        carriers[i] = (struct carrier){.transfer = transfer};
        for (size_t slot = 0; slot < 2; slot++)
            carriers[i].slots[slot].bytes = pinned + (2 * i + slot) * CHUNK;
    }
    size_t started = 1;
    while (started < count &&
           pthread_create(&carriers[started].thread, NULL, carry, &carriers[started]) == 0)
        started++;
    carry(&carriers[0]);
    for (size_t i = 0; i < started; i++) {
        if (i)
            pthread_join(carriers[i].thread, NULL);
        error = error ?: carriers[i].error;
    }
    /* The GPU may still be at a slot. */
    if (error)
        cuStreamSynchronize(transfer->stream);
    return error;
}

static CUresult run(struct transfer *transfer)
{
    const size_t count = carriers_for(transfer);
    char *pinned = count < 2 ? NULL : pocl_cuda_host_allocate(2 * count * CHUNK, true);
    if (pinned) {
        const CUresult error = carry_together(transfer, count, pinned);
        pocl_cuda_host_free(pinned);
        return error;
    }
    if (transfer->box)
        return cuMemcpy3DAsync(transfer->box, transfer->stream);
    return transfer->uploads ? cuMemcpyHtoDAsync(transfer->device, transfer->host, transfer->size,
                                                 transfer->stream)
                             : cuMemcpyDtoHAsync(transfer->host, transfer->device, transfer->size,
                                                 transfer->stream);
}

CUresult pocl_cuda_upload(CUstream stream, CUdeviceptr to, const void *from, size_t size)
{
    return run(&(struct transfer){
        .stream = stream, .uploads = true, .device = to, .host = (char *)from, .size = size});
}

CUresult pocl_cuda_download(CUstream stream, void *to, CUdeviceptr from, size_t size)
{
    return run(&(struct transfer){.stream = stream, .device = from, .host = to, .size = size});
}

CUresult pocl_cuda_transfer_box(CUstream stream, const CUDA_MEMCPY3D *box)
{
    const bool uploads = box->srcMemoryType == CU_MEMORYTYPE_HOST;
    if ((!uploads && box->dstMemoryType != CU_MEMORYTYPE_HOST) || box->Depth > 1 ||
        box->WidthInBytes > CHUNK)
        return cuMemcpy3DAsync(box, stream);
    return run(&(struct transfer){.stream = stream,
                                  .uploads = uploads,
                                  .host = uploads ? (char *)box->srcHost : box->dstHost,
                                  .box = box,
                                  .size = box->WidthInBytes * box->Height});
}
