/* Memory of the host that the GPU reads and writes quickly, because it is pinned. Pinning is slow,
 * so freed blocks are kept for a while. Call these in a CUDA context. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Past the limit on pinned memory, or if the driver refuses, this gives ordinary memory; or with
 * `only_pinned`, NULL. */
void *pocl_cuda_host_allocate(size_t size, bool only_pinned);
void pocl_cuda_host_free(void *bytes);
