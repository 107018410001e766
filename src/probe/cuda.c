#include "probe/cuda.h"

#include "base/env.h"

#include <dlfcn.h>

/* From the driver API's stable ABI; clsetup builds without a toolkit. */
enum {
    ATTRIBUTE_MEMORY_KHZ = 36,
    ATTRIBUTE_MEMORY_BUS_BITS = 37,
    ATTRIBUTE_CAPABILITY_MAJOR = 75,
    ATTRIBUTE_CAPABILITY_MINOR = 76,
    NVML_WITHOUT_GPUS = 1 | 2, /* NO_GPUS and NO_ATTACH: it need not wake them */
};

struct driver_api {
    int (*init)(unsigned flags);
    int (*version)(int *version);
    int (*count)(int *count);
    int (*get)(int *device, int ordinal);
    int (*name)(char *name, int size, int device);
    int (*attribute)(int *value, int attribute, int device);
    int (*memory)(size_t *bytes, int device);
    int (*error_name)(int status, const char **name);
};

static const struct gpu_attribute wanted_attributes[] = {
    {.name = "kernel_exec_timeout", .number = 17},
    {.name = "can_map_host_memory", .number = 19},
    {.name = "unified_addressing", .number = 41},
    {.name = "managed_memory", .number = 83},
    {.name = "pageable_memory_access", .number = 88},
    {.name = "concurrent_managed_access", .number = 89},
    {.name = "can_use_host_pointer_for_registered_mem", .number = 91},
    {.name = "can_use_stream_mem_ops_v1", .number = 92},
    {.name = "host_register_supported", .number = 99},
    {.name = "read_only_host_register_supported", .number = 113},
    {.name = "can_use_64_bit_stream_mem_ops", .number = 122},
};

#define TYPE struct gpu_attribute
static const struct record attribute_record =
    RECORD(TYPE, FIELD(TYPE, name), FIELD(TYPE, number), FIELD(TYPE, value));
#undef TYPE

#define TYPE struct gpu
#define GPU_FACTS                                                                                  \
    FIELD(TYPE, name), FIELD(TYPE, compute_capability), FIELD(TYPE, memory_bytes),                 \
        OBJECTS(TYPE, attributes, attribute_record)
const struct record gpu_record = RECORD(TYPE, GPU_FACTS);
static const struct record whole_gpu = RECORD(TYPE, GPU_FACTS, FIELD(TYPE, bytes_per_s));
#undef TYPE

static const struct record answer_record =
    RECORD(struct cuda_answer, FIELD(struct cuda_answer, cuda_version),
           FIELD(struct cuda_answer, problem), OBJECTS(struct cuda_answer, gpus, whole_gpu));

struct nvml_answer {
    const char *version;
};

static const struct record version_record =
    RECORD(struct nvml_answer, FIELD(struct nvml_answer, version));

static const char *failure(const struct driver_api *api, const char *call, int status)
{
    const char *name = NULL;
    if (api->error_name && api->error_name(status, &name) == 0 && name)
        return str_fmt("%s gave CUDA error %d (%s)", call, status, name);
    return str_fmt("%s gave CUDA error %d", call, status);
}

static long memory_rate(const struct driver_api *api, int device)
{
    int khz = 0;
    int bits = 0;
    api->attribute(&khz, ATTRIBUTE_MEMORY_KHZ, device);
    api->attribute(&bits, ATTRIBUTE_MEMORY_BUS_BITS, device);
    /* Two transfers in each cycle. */
    return 2000L * khz * (bits / 8);
}

static void ask_attributes(const struct driver_api *api, int device, struct gpu *gpu)
{
    for (size_t i = 0; i < COUNT(wanted_attributes); i++) {
        struct gpu_attribute attribute = wanted_attributes[i];
        int value = 0;
        attribute.value = api->attribute(&value, (int)attribute.number, device) == 0 ? value : -1;
        PUSH(gpu->attributes, attribute);
    }
}

static const char *list_gpus(const struct driver_api *api, gpu_list *gpus)
{
    int status = api->init(0);
    if (status)
        return failure(api, "cuInit", status);
    int count = 0;
    status = api->count(&count);
    for (int i = 0; i < count && !status; i++) {
        int device = 0;
        int major = 0;
        int minor = 0;
        size_t memory = 0;
        char name[256] = "";
        status = api->get(&device, i)
                     ?: api->name(name, sizeof(name) - 1, device)
                     ?: api->attribute(&major, ATTRIBUTE_CAPABILITY_MAJOR, device)
                     ?: api->attribute(&minor, ATTRIBUTE_CAPABILITY_MINOR, device);
        if (api->memory)
            api->memory(&memory, device);
        if (status)
            break;
        struct gpu gpu = {
            .name = str_dup(name),
            .compute_capability = str_fmt("%d.%d", major, minor),
            .memory_bytes = (long)memory,
            .bytes_per_s = memory_rate(api, device),
        };
        ask_attributes(api, device, &gpu);
        PUSH(*gpus, gpu);
    }
    if (status)
        return failure(api, "listing the GPUs", status);
    return count > 0 ? NULL : "it lists no GPU";
}

bool cuda_probe(strv args, json_t **answer, struct error *err)
{
    void *library = args.count ? dlopen(args.items[0], RTLD_NOW) : NULL;
    if (!library)
        return FAIL(err, ERROR_FAILED, NULL, "it does not load: %s", dlerror());
    const struct driver_api api = {
        .init = dlsym(library, "cuInit"),
        .version = dlsym(library, "cuDriverGetVersion"),
        .count = dlsym(library, "cuDeviceGetCount"),
        .get = dlsym(library, "cuDeviceGet"),
        .name = dlsym(library, "cuDeviceGetName"),
        .attribute = dlsym(library, "cuDeviceGetAttribute"),
        .memory = dlsym(library, "cuDeviceTotalMem_v2"),
        .error_name = dlsym(library, "cuGetErrorName"),
    };
    if (!api.init || !api.version || !api.count || !api.get || !api.name || !api.attribute)
        return FAIL(err, ERROR_FAILED, NULL, "it lacks the functions of a CUDA driver");
    struct cuda_answer found = {0};
    found.problem = list_gpus(&api, &found.gpus);
    int version = 0;
    if (api.version(&version) == 0 && version > 0)
        found.cuda_version = str_fmt("%d.%d", version / 1000, version % 1000 / 10);
    *answer = record_encode(&answer_record, &found);
    return true;
}

bool nvml_probe(strv args, json_t **answer, struct error *err)
{
    void *library = args.count ? dlopen(args.items[0], RTLD_NOW) : NULL;
    int (*init)(unsigned flags) = library ? dlsym(library, "nvmlInitWithFlags") : NULL;
    int (*get)(char *, unsigned) = library ? dlsym(library, "nvmlSystemGetDriverVersion") : NULL;
    char version[96] = "";
    if (!init || !get || init(NVML_WITHOUT_GPUS) != 0 || get(version, sizeof(version) - 1) != 0)
        return FAIL(err, ERROR_FAILED, NULL, "NVML does not tell the driver's version");
    *answer = record_encode(&version_record, &(struct nvml_answer){version});
    return true;
}

const char *nvml_ask(const char *library)
{
    const struct probe_call call = {.args = STRV("nvml", library), .timeout_s = 10};
    struct nvml_answer answer = {0};
    probe_ask(&call, &version_record, &answer, &(struct error){0});
    return answer.version;
}

long cuda_status_in(const char *problem)
{
    const strv found = str_match(problem, "gave CUDA error ([0-9]+)");
    long status = 0;
    return found.count && str_to_long(found.items[1], &status) ? status : 0;
}

struct cuda_answer cuda_ask(const char *library, strv settings)
{
    struct cuda_answer answer = {0};
    const struct probe_call call = {
        .args = STRV("cuda", library),
        /* Otherwise the driver makes ~/.nv, and a dry run writes nothing. */
        .env = env_with(env_clean(), strv_concat(settings, STRV("CUDA_CACHE_DISABLE=1"))),
        .timeout_s = 20,
        .noise = &answer.noise,
    };
    struct error err = {0};
    if (!probe_ask(&call, &answer_record, &answer, &err))
        answer.problem = err.message;
    return answer;
}
