#include "recipe/vars.h"

#include <string.h>

static const struct {
    const char *name;
    enum fact_group group;
    const char *values; /* NULL: any */
} known[] = {
    {"distro.id", FACTS_MACHINE, NULL},
    {"distro.family", FACTS_MACHINE, NULL},
    {"distro.version", FACTS_MACHINE, NULL},
    {"distro.codename", FACTS_MACHINE, NULL},
    {"wsl.version", FACTS_MACHINE, "0 1 2"},
    {"wsl.kernel", FACTS_MACHINE, NULL},
    {"wsl.container", FACTS_MACHINE, "yes no"},
    {"wsl.dxg", FACTS_MACHINE, "yes no"},
    {"wsl.gpu", FACTS_MACHINE, "nvidia intel amd none"},
    {"driver.status", FACTS_MACHINE, "ok missing failed"},
    {"driver.library", FACTS_MACHINE, NULL},
    {"driver.from_wsl", FACTS_MACHINE, "yes no"},
    {"driver.cuda_version", FACTS_MACHINE, NULL},
    {"driver.problem", FACTS_MACHINE, NULL},
    {"gpu.compute_capability", FACTS_MACHINE, NULL},
    {"cpu.arch", FACTS_MACHINE, NULL},
    {"cpu.level", FACTS_MACHINE, NULL},
    {"profile.explicit", FACTS_REQUEST, "yes no"},
    {"verify", FACTS_REQUEST, "yes no"},
    {"device", FACTS_DEVICE, "cuda cpu"},
    {"pocl.version", FACTS_VERSIONS, NULL},
    {"llvm.version", FACTS_VERSIONS, NULL},
    {"llvm.major", FACTS_VERSIONS, NULL},
    {"llvm.config", FACTS_BUILD, NULL},
    {"llvm.libdir", FACTS_BUILD, NULL},
    {"llvm.host_cpu", FACTS_BUILD, NULL},
    {"cuda.version", FACTS_VERSIONS, NULL},
    {"cuda.root", FACTS_BUILD, NULL},
    {"cuda.libdevice", FACTS_BUILD, NULL},
    {"cuda.libcuda", FACTS_BUILD, NULL},
    {"work", FACTS_BUILD, NULL},
    {"opencl.type", FACTS_OPENCL, "gpu cpu other"},
    {"opencl.vendor", FACTS_OPENCL, "nvidia intel amd other"},
    {"opencl.pocl", FACTS_OPENCL, "yes no"},
    {"opencl.clsetup_gpu", FACTS_OPENCL, "yes no"},
    {"opencl.version", FACTS_OPENCL, NULL},
    {"opencl.c_version", FACTS_OPENCL, NULL},
    {"opencl.feature", FACTS_OPENCL, "images out-of-order profiling fp64 fp16 svm subgroups none"},
    {"opencl.queues", FACTS_OPENCL, NULL},
    {"opencl.c_versions", FACTS_OPENCL, NULL},
    {"opencl.platform_name", FACTS_OPENCL, NULL},
    {"opencl.device_name", FACTS_OPENCL, NULL},
    {"opencl.platform_key", FACTS_OPENCL, NULL},
    {"opencl.device_key", FACTS_OPENCL, NULL},
    {"opencl.platform", FACTS_OPENCL, NULL},
    {"opencl.device", FACTS_OPENCL, NULL},
    {"opencl.gpu", FACTS_OPENCL, NULL},
    {"opencl.overall", FACTS_OPENCL, NULL},
    {"opencl.overall_gpu", FACTS_OPENCL, NULL},
    {"opencl.loader", FACTS_OPENCL, "ocl-icd khronos"},
    {"command.program", FACTS_COMMAND, NULL},
    {"command.word", FACTS_COMMAND, NULL},
};

void vars_add(var_list *vars, const char *name, const char *value)
{
    if (value && *value)
        PUSH(*vars, {name, value});
}

const char *vars_get(var_list vars, const char *name)
{
    FOR_EACH (var, vars)
        if (str_eq(var->name, name))
            return var->value;
    return NULL;
}

var_list vars_copy(var_list vars)
{
    var_list copy = {0};
    FOR_EACH (var, vars)
        PUSH(copy, *var);
    return copy;
}

bool vars_check(const char *name, const char *value, struct error *err)
{
    strv names = {0};
    for (size_t i = 0; i < COUNT(known); i++) {
        PUSH(names, known[i].name);
        if (!str_eq(known[i].name, name))
            continue;
        const strv values = str_split(known[i].values, " ");
        return !value || !values.count || strv_has(values, value) ||
               FAIL(err, ERROR_INPUT, str_suggest(value, values), "%s is never '%s'", name, value);
    }
    return FAIL(err, ERROR_INPUT, str_suggest(name, names), "unknown fact '%s'", name);
}

enum fact_group vars_group(const char *name)
{
    for (size_t i = 0; i < COUNT(known); i++)
        if (str_eq(known[i].name, name))
            return known[i].group;
    return FACTS_MACHINE;
}

/* Text and names in turn, starting and ending with text. Empty if a "${" is not closed. */
static strv split_template(const char *text)
{
    strv parts = {0};
    for (const char *open; (open = strstr(text, "${"));) {
        const char *close = strchr(open, '}');
        if (!close)
            return (strv){0};
        PUSH(parts, str_ndup(text, (size_t)(open - text)));
        PUSH(parts, str_ndup(open + 2, (size_t)(close - open) - 2));
        text = close + 1;
    }
    PUSH(parts, text);
    return parts;
}

bool template_check(const char *text, struct error *err)
{
    const strv parts = split_template(text);
    for (size_t i = 1; i < parts.count; i += 2)
        if (!vars_check(parts.items[i], NULL, err))
            return false;
    return parts.count || FAIL(err, ERROR_INPUT, "Write ${name}.", "a '${' is not closed");
}

const char *template_expand(const char *text, var_list vars, const char **absent)
{
    const strv parts = split_template(text);
    for (size_t i = 1; i < parts.count; i += 2) {
        const char *value = vars_get(vars, parts.items[i]);
        if (!value && absent)
            *absent = parts.items[i];
        parts.items[i] = value ?: "unknown";
    }
    return strv_join(parts, "");
}

const char *template_join(strv lines, const char *separator, var_list vars)
{
    return lines.count ? template_expand(strv_join(lines, separator), vars, NULL) : NULL;
}
