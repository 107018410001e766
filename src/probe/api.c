#include "probe/api.h"

#include "base/fs.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct api api;
static bool has_loader;

/* Any thread may be told, so it stays out of the arena. */
static char *first_reason;

void api_hear_reason(const char *reason, const void *detail, size_t size, void *own)
{
    char *none = NULL;
    char *copy = strdup(reason);
    if (!__atomic_compare_exchange_n(&first_reason, &none, copy, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST))
        free(copy);
}

bool succeeded(const char *call, cl_int status, struct error *err)
{
    const char *reason = __atomic_load_n(&first_reason, __ATOMIC_SEQ_CST);
    return status == CL_SUCCESS || FAIL(err, ERROR_FAILED, NULL, "%s gave OpenCL error %d%s%.300s",
                                        call, status, reason ? ": " : "", reason ?: "");
}

bool api_open_loader(const char *loader, struct error *err)
{
    void *handle = dlopen(loader, RTLD_NOW | RTLD_GLOBAL);
    if (!handle)
        return FAIL(err, ERROR_FAILED, NULL, "no OpenCL loader: %s", dlerror());
    has_loader = true;
#define LOAD(name, place) has_loader &= (api.name = dlsym(handle, #name)) != NULL;
    API_FUNCTIONS(LOAD)
    return has_loader || FAIL(err, ERROR_FAILED, NULL, "%s lacks OpenCL 1.2 functions", loader);
}

bool api_open_icd(const char *library, struct error *err)
{
    void *handle = dlopen(library, RTLD_LAZY);
    if (!handle)
        return FAIL(err, ERROR_FAILED, NULL, "%s", dlerror());
    void *(*find)(const char *name) = dlsym(handle, "clGetExtensionFunctionAddress");
    api.clGetPlatformIDs = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    return api.clGetPlatformIDs ||
           FAIL(err, ERROR_FAILED, NULL, "it has no clIcdGetPlatformIDsKHR, so it is no ICD");
}

static void *const *table_of(const void *object)
{
    return *(void *const *const *)object;
}

void api_choose(const void *object)
{
    if (has_loader)
        return;
#define TAKE(name, place) api.name = table_of(object)[place];
    API_FUNCTIONS(TAKE)
}

const char *api_library_of(cl_platform_id platform)
{
    Dl_info info;
    return dladdr(table_of(platform)[1], &info) ? fs_realpath(info.dli_fname) : NULL;
}
