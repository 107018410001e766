/* Copies between the host and the GPU. One that involves ordinary memory may be over on return. */
#pragma once

#include <cuda.h>

CUresult pocl_cuda_upload(CUstream stream, CUdeviceptr to, const void *from, size_t size);
CUresult pocl_cuda_download(CUstream stream, void *to, CUdeviceptr from, size_t size);
/* One side is an array. The host's side has no origin. */
CUresult pocl_cuda_transfer_box(CUstream stream, const CUDA_MEMCPY3D *box);
