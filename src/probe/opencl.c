#include "probe/opencl.h"

#include "base/fs.h"
#include "base/version.h"
#include "probe/api.h"

/* OpenCL 3.0's query for the versions of OpenCL C, and one item of its answer. */
enum {
    DEVICE_C_VERSIONS = 0x1066,
};
struct named_version {
    cl_uint version; /* from the top: 10 bits major, 10 minor, 12 patch */
    char name[64];
};

static const struct record device_record =
    RECORD(struct device, FIELD(struct device, name), FIELD(struct device, type),
           FIELD(struct device, problem));

const struct record platform_record =
    RECORD(struct platform, FIELD(struct platform, name), FIELD(struct platform, version),
           OBJECTS(struct platform, devices, device_record));

static const char *platform_text(cl_platform_id platform, cl_platform_info what)
{
    size_t size = 0;
    api.clGetPlatformInfo(platform, what, 0, NULL, &size);
    char *text = arena_alloc(size + 1);
    api.clGetPlatformInfo(platform, what, size, text, NULL);
    return str_trim(text);
}

/* Zeros follow it, so that what a device does not tell reads as 0 or as "". */
static struct text device_value(cl_device_id id, cl_device_info what)
{
    size_t size = 0;
    if (api.clGetDeviceInfo(id, what, 0, NULL, &size) != CL_SUCCESS)
        size = 0;
    char *value = arena_alloc(size + sizeof(cl_ulong));
    if (size)
        api.clGetDeviceInfo(id, what, size, value, NULL);
    return (struct text){value, size};
}

static cl_ulong device_number(cl_device_id id, cl_device_info what)
{
    return *(const cl_ulong *)device_value(id, what).bytes;
}

static struct device describe_device(cl_device_id id)
{
    const cl_device_type type = device_number(id, CL_DEVICE_TYPE);
    const char *other = type & CL_DEVICE_TYPE_CPU ? "cpu" : "other";
    return (struct device){
        .name = str_trim(device_value(id, CL_DEVICE_NAME).bytes),
        .type = type & CL_DEVICE_TYPE_GPU ? "gpu" : other,
        .max_group_size = device_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .local_bytes = device_number(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .max_buffer_bytes = device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .compute_units = device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS) ?: 1,
        .float_width = device_number(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) ?: 1,
        .id = id,
    };
}

static struct platform describe_platform(cl_platform_id id)
{
    api_choose(id);
    struct platform platform = {
        .name = platform_text(id, CL_PLATFORM_NAME),
        .version = platform_text(id, CL_PLATFORM_VERSION),
        .library = api_library_of(id),
    };
    cl_uint count = 0;
    if (api.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS)
        return platform;
    cl_device_id *ids = arena_alloc(count * sizeof(cl_device_id));
    if (api.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, count, ids, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            PUSH(platform.devices, describe_device(ids[i]));
    return platform;
}

static bool list_platforms(platform_list *platforms, struct error *err)
{
    cl_uint count = 0;
    const cl_int status = api.clGetPlatformIDs(0, NULL, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && !count))
        return true;
    cl_platform_id *ids = arena_alloc(count * sizeof(cl_platform_id));
    if (!succeeded("clGetPlatformIDs", status ?: api.clGetPlatformIDs(count, ids, NULL), err))
        return false;
    for (cl_uint i = 0; i < count; i++)
        PUSH(*platforms, describe_platform(ids[i]));
    return true;
}

bool opencl_platforms(const char *loader, platform_list *platforms, struct error *err)
{
    return api_open_loader(loader, err) && list_platforms(platforms, err);
}

bool opencl_device(strv args, const struct device **device, struct error *err)
{
    long platform = 0;
    long number = 0;
    platform_list platforms = {0};
    if (args.count < 2 || !str_to_long(args.items[0], &platform) ||
        !str_to_long(args.items[1], &number))
        return FAIL(err, ERROR_INPUT, NULL, "a device needs two numbers");
    if (!opencl_platforms(LOADER_NAME, &platforms, err))
        return false;
    if ((size_t)platform >= platforms.count ||
        (size_t)number >= platforms.items[platform].devices.count)
        return FAIL(err, ERROR_FAILED, NULL, "the device is no longer listed");
    *device = &platforms.items[platform].devices.items[number];
    return true;
}

bool opencl_icd_platforms(const char *library, platform_list *platforms, struct error *err)
{
    return api_open_icd(library, err) && list_platforms(platforms, err);
}

static const char *vendor_of(const struct device *device)
{
    const char *words =
        str_lower(str_fmt("%s %s", device_value(device->id, CL_DEVICE_VENDOR).bytes, device->name));
    if (str_has(words, "nvidia"))
        return "nvidia";
    if (str_has(words, "intel"))
        return "intel";
    return str_has(words, "amd") || str_has(words, "advanced micro") ? "amd" : "other";
}

static strv c_versions_of(cl_device_id id)
{
    strv versions = {0};
    const struct text all = device_value(id, DEVICE_C_VERSIONS);
    for (size_t i = 0; i < all.size / sizeof(struct named_version); i++) {
        const cl_uint version = ((const struct named_version *)all.bytes)[i].version;
        strv_add_new(&versions, str_fmt("%u.%u", version >> 22, version >> 12 & 0x3FF));
    }
    /* Before OpenCL 3.0 a device names only its newest, and has all before it. */
    const char *newest = version_find(device_value(id, CL_DEVICE_OPENCL_C_VERSION).bytes);
    const strv older = versions.count || !newest ? (strv){0} : STRV("1.0", "1.1", "1.2", "2.0");
    FOR_EACH (version, older)
        if (version_compare(*version, newest) <= 0)
            PUSH(versions, *version);
    return versions;
}

void opencl_ask_abilities(struct device *device)
{
    cl_device_id id = device->id;
    api_choose(id);
    device->vendor = vendor_of(device);
    device->version = version_find(device_value(id, CL_DEVICE_VERSION).bytes);
    device->c_versions = c_versions_of(id);
    const cl_ulong queue = device_number(id, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
    const strv extensions = str_split(device_value(id, CL_DEVICE_EXTENSIONS).bytes, " ");
    const cl_ulong floats = device_number(id, CL_DEVICE_SINGLE_FP_CONFIG);
    device->extensions = extensions;
    device->float_denormals = floats & CL_FP_DENORM;
    device->exact_divide = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->half_denormals = strv_has(extensions, "cl_khr_fp16") &&
                             device_number(id, CL_DEVICE_HALF_FP_CONFIG) & CL_FP_DENORM;
    const struct {
        const char *name;
        bool has;
    } features[] = {
        {"images", device_number(id, CL_DEVICE_IMAGE_SUPPORT)},
        {"out-of-order", queue & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
        {"profiling", queue & CL_QUEUE_PROFILING_ENABLE},
        {"fp64", strv_has(extensions, "cl_khr_fp64")},
        {"fp16", strv_has(extensions, "cl_khr_fp16")},
        {"svm", device_number(id, CL_DEVICE_SVM_CAPABILITIES)},
        {"subgroups",
         strv_has(extensions, "cl_khr_subgroups") || strv_has(extensions, "cl_intel_subgroups")},
    };
    for (size_t i = 0; i < COUNT(features); i++)
        if (features[i].has)
            PUSH(device->features, features[i].name);
}
