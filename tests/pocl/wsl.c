/* The limits of WSL's driver, as tests/fakes/wsl.c imitates them. */
#include "device.h"

#include <dlfcn.h>
#include <string.h>

static cl_ulong bytes_of(cl_device_info name)
{
    cl_ulong bytes = 0;
    OK(clGetDeviceInfo(device, name, sizeof(bytes), &bytes, NULL));
    return bytes;
}

static cl_int touch(cl_mem buffer)
{
    const char zero = 0;
    return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, &zero, 0, NULL, NULL);
}

void full_card(void)
{
    /* That is the imitation's size: no real card is filled. */
    const size_t card = (size_t)4 << 30;
    EQUAL(bytes_of(CL_DEVICE_GLOBAL_MEM_SIZE), card);
    EQUAL(bytes_of(CL_DEVICE_MAX_MEM_ALLOC_SIZE), card / 8 * 7);
    cl_mem first = buffer_of(0, card / 8 * 5, NULL);
    cl_mem second = buffer_of(0, card / 2, NULL);
    OK(touch(first));
    EQUAL(touch(second), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    EQUAL(strstr(last_report, "CUDA_ERROR_OUT_OF_MEMORY") != NULL, 1);
    EQUAL(clSVMAlloc(context, CL_MEM_READ_WRITE, card / 2, 0), NULL);
    /* It counts as free though a command still uses it. */
    OK(clEnqueueFillBuffer(queue, first, "", 1, 0, 1, 0, NULL, NULL));
    OK(clReleaseMemObject(first));
    OK(touch(second));

    setenv("POCL_CUDA_OVERCOMMIT", "1", 1);
    OK(touch(buffer_of(0, card / 8 * 5, NULL)));
}

void pinned_memory(void)
{
    const size_t size = 100 << 20;
    cl_kernel kernel = kernel_of("kernel void k(global int *v) { ++*v; }");
    for (int i = 0; i < 6; i++) {
        cl_mem buffer = buffer_of(i % 2 ? 0 : CL_MEM_ALLOC_HOST_PTR, size, NULL);
        cl_int *mapped = map(buffer, CL_MAP_WRITE, 0, size);
        *mapped = i;
        unmap(buffer, mapped);
        launch(kernel, buffer, 1);
        EQUAL(*(cl_int *)map(buffer, CL_MAP_READ, 0, size), i + 1);
        buffer_of(CL_MEM_ALLOC_HOST_PTR, size, NULL);
    }
    /* Some is left for other programs. */
    int (*pin)(void **, size_t, unsigned) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "cuMemHostAlloc");
    void *own = NULL;
    OK(pin(&own, size, 0));
}

void busy_shared_memory(void)
{
    EQUAL(bytes_of(CL_DEVICE_SVM_CAPABILITIES), CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    EQUAL(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof(cl_int), 0), NULL);
    cl_kernel kernel = kernel_of("kernel void k(global int *v) { ++*v; }");
    cl_mem elsewhere = number_of(0);
    cl_int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * sizeof(cl_int), 0);
    for (int i = 0; i < 2; i++)
        OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared + i, sizeof(cl_int), 0, NULL,
                           NULL));
    OK(clEnqueueSVMUnmap(queue, shared + 1, 0, NULL, NULL));
    OK(clFinish(queue));
    launch(kernel, elsewhere, 1);
    *shared = 41;
    OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, sizeof(cl_int), 0, NULL, NULL));
    EQUAL(*shared, 42);
    OK(clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL));
    OK(clEnqueueSVMFree(queue, 1, (void *[]){shared}, NULL, NULL, 0, NULL, NULL));
}
