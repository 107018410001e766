#include "detect/facts.h"

#include "base/version.h"

#define F(member) FIELD(TYPE, member)

#define TYPE struct distro
static const struct record distro_record =
    RECORD(TYPE, F(id), F(version), F(name), F(codename), F(like));
#undef TYPE

#define TYPE struct wsl
static const struct record wsl_record =
    RECORD(TYPE, F(version), F(kernel), F(custom_kernel), F(container), F(dxg), F(gpu_vendors));
#undef TYPE

#define TYPE struct driver
static const struct record driver_record =
    RECORD(TYPE, F(status), F(library), F(cuda_version), F(problem), F(version), F(noise));
#undef TYPE

#define TYPE struct toolkit
static const struct record toolkit_record =
    RECORD(TYPE, F(root), F(version), F(usable), F(missing), F(libdevice), F(stub));
#undef TYPE

#define TYPE struct llvm
static const struct record llvm_record =
    RECORD(TYPE, F(config), F(version), F(usable), F(cpu_only), F(missing), F(libdir), F(host_cpu));
#undef TYPE

#define TYPE struct cpu
static const struct record cpu_record = RECORD(TYPE, F(arch), F(model), F(level), F(cores));
#undef TYPE

#define TYPE struct disk
static const struct record disk_record = RECORD(TYPE, F(role), F(path), F(device), F(free_bytes));
#undef TYPE

#define TYPE struct loader
static const struct record loader_record = RECORD(TYPE, F(path), F(kind));
#undef TYPE

#define TYPE struct icd
static const struct record icd_record = RECORD(TYPE, F(file), F(library), F(found), F(path));
#undef TYPE

#define TYPE struct tool
static const struct record tool_record = RECORD(TYPE, F(kind), F(name), F(path), F(version));
#undef TYPE

#define TYPE struct facts
const struct record facts_record =
    RECORD(TYPE, F(schema), OBJECT(TYPE, distro, distro_record), OBJECT(TYPE, wsl, wsl_record),
           OBJECT(TYPE, driver, driver_record), OBJECTS(TYPE, gpus, gpu_record),
           OBJECTS(TYPE, cuda, toolkit_record), OBJECTS(TYPE, llvm, llvm_record),
           OBJECT(TYPE, cpu, cpu_record), F(memory_bytes), OBJECTS(TYPE, disks, disk_record),
           OBJECTS(TYPE, loaders, loader_record), OBJECTS(TYPE, icds, icd_record),
           OBJECTS(TYPE, tools, tool_record));

struct library *libraries_find(library_list libraries, const char *name)
{
    FOR_EACH (library, libraries)
        if (str_eq(library->name, name))
            return library;
    return NULL;
}

void libraries_add(library_list *libraries, const char *name, strv versions)
{
    struct library *listed = libraries_find(*libraries, name);
    if (listed)
        listed->versions = strv_union(listed->versions, versions);
    else
        PUSH(*libraries, {name, versions});
}

bool toolkit_too_new(const char *version, const struct driver *driver)
{
    return version && driver->cuda_version &&
           version_test(version, ">", version_major(driver->cuda_version));
}

const char *facts_gap(const struct facts *facts)
{
    if (facts->schema != FACTS_SCHEMA)
        return str_fmt("\"schema\" must be %d", FACTS_SCHEMA);
    if (!strv_has(STRV("ok", "missing", "failed"), facts->driver.status))
        return "the driver's \"status\" must be ok, missing or failed";
    FOR_EACH (gpu, facts->gpus)
        if (!gpu->name || !version_valid(gpu->compute_capability))
            return "a GPU needs a \"name\" and a \"compute_capability\"";
    FOR_EACH (toolkit, facts->cuda)
        if (!toolkit->root || !version_valid(toolkit->version))
            return "a CUDA toolkit needs a \"root\" and a \"version\"";
    FOR_EACH (llvm, facts->llvm)
        if (!llvm->config || (!llvm->version && (llvm->usable || llvm->cpu_only)))
            return "an LLVM needs a \"config\" and a \"version\"";
    FOR_EACH (tool, facts->tools)
        if (!strv_has(STRV("program", "header", "library"), tool->kind))
            return "a tool's \"kind\" must be program, header or library";
    FOR_EACH (disk, facts->disks)
        if (!disk->path)
            return "a disk needs a \"path\"";
    return NULL;
}

bool facts_load(const char *path, struct facts *facts, struct error *err)
{
    const char *hint = "Make the file with: clsetup detect --json > FILE";
    json_t *json = NULL;
    if (!record_load(path, &json, err))
        return FAIL(err, ERROR_INPUT, err->hint && err->kind == ERROR_INPUT ? err->hint : hint,
                    "%s", err->message);
    const char *gap =
        record_decode(&facts_record, json, facts, err) ? facts_gap(facts) : err->message;
    return !gap || FAIL(err, ERROR_INPUT, hint, "%s: %s", path, gap);
}
