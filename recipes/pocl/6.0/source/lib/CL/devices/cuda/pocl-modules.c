#include "pocl-modules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct jit_options {
    CUjit_option names[7];
    void *values[7];
    unsigned count;
};

static void add_option(struct jit_options *jit, CUjit_option name, size_t value)
{
    jit->names[jit->count] = name;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the API has numbers as pointers */
    jit->values[jit->count++] = (void *)value;
}

/* For cl_nv_compiler_options. */
static void add_number(struct jit_options *jit, CUjit_option name, const char *options,
                       const char *option)
{
    const char *given = strstr(options, option);
    if (given)
        add_option(jit, name, strtoul(given + strlen(option), NULL, 10));
}

static CUresult compile_ptx(const char *ptx, const char *options, CUmodule *module, char *said,
                            size_t room)
{
    struct jit_options jit = {0};
    add_option(&jit, CU_JIT_ERROR_LOG_BUFFER, (size_t)said);
    add_option(&jit, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, room);
    add_number(&jit, CU_JIT_MAX_REGISTERS, options, "-cl-nv-maxrregcount=");
    add_number(&jit, CU_JIT_OPTIMIZATION_LEVEL, options, "-cl-nv-opt-level=");
    char *report = strstr(options, "-cl-nv-verbose") ? calloc(1, room) : NULL;
    if (report) {
        add_option(&jit, CU_JIT_INFO_LOG_BUFFER, (size_t)report);
        add_option(&jit, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, room);
        add_option(&jit, CU_JIT_LOG_VERBOSE, 1);
    }
    *said = '\0';
    const CUresult error = cuModuleLoadDataEx(module, ptx, jit.count, jit.names, jit.values);
    if (!error)
        snprintf(said, room, "%s", report ?: "");
    free(report);
    return error;
}

/* The newest that a driver is known to take, as ten times its version. */
static int ptx_version_of(int cuda)
{
    const int major = cuda / 1000;
    const int minor = cuda % 1000 / 10;
    return 10 * (major - 4) + minor - (major == 12 && minor >= 6);
}

/* The same PTX, with the GPU's own instructions allowed, or NULL. */
static char *for_this_gpu(CUdevice gpu, const char *ptx)
{
    int major = 0;
    int minor = 0;
    int cuda = 0;
    const char *rest = strstr(ptx, "\n.address_size");
    if (!rest || cuDriverGetVersion(&cuda) ||
        cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu) ||
        cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu))
        return NULL;
    const int version = ptx_version_of(cuda);
    char *aimed = NULL;
    /* With an "a", it includes those that later GPUs lack. The blank lines keep its numbering. */
    return asprintf(&aimed, "\n\n\n\n.version %d.%d\n.target sm_%d%d%s%s", version / 10,
                    version % 10, major, minor, major >= 9 && version >= 80 ? "a" : "", rest) < 0
               ? NULL
               : aimed;
}

/* LLVM writes for a GPU that it knows. A program's own PTX may need a later one. */
CUresult pocl_cuda_load_module(CUdevice gpu, const char *ptx, const char *options, CUmodule *module,
                               char *said, size_t room)
{
    CUresult error = compile_ptx(ptx, options ?: "", module, said, room);
    char *aimed = error == CUDA_ERROR_INVALID_PTX ? for_this_gpu(gpu, ptx) : NULL;
    if (aimed)
        error = compile_ptx(aimed, options ?: "", module, said, room);
    free(aimed);
    return error;
}
