#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/planning.h"

/* One line for each value, or one for `otherwise`. */
static void print_rows(const char *name, strv values, const char *otherwise)
{
    if (!values.count)
        values = STRV(otherwise);
    FOR_EACH (value, values)
        print_paragraph(stdout, str_fmt("%-9s", value == values.items ? name : ""), *value);
}

static void print_system(const struct facts *facts)
{
    const struct wsl *wsl = &facts->wsl;
    const strv like = facts->distro.like;
    print_rows("Distro", (strv){0},
               str_fmt("%s%s", facts->distro.name,
                       like.count ? str_fmt(" (like %s)", strv_join(like, ", ")) : ""));
    strv notes = STRV(wsl->version ? str_fmt("WSL%ld", wsl->version) : "not WSL");
    PUSH(notes, str_fmt("%skernel %s", wsl->custom_kernel ? "custom " : "", wsl->kernel));
    if (wsl->container)
        PUSH(notes, "in a container");
    if (wsl->version == 2)
        PUSH(notes, wsl->dxg ? "with /dev/dxg" : "without /dev/dxg");
    FOR_EACH (vendor, wsl->gpu_vendors)
        PUSH(notes, str_fmt("%s driver from Windows", *vendor));
    print_rows("System", (strv){0}, strv_join(notes, ", "));
    print_rows("CPU", (strv){0},
               str_fmt("%s, %ld cores, %s of memory", facts->cpu.model ?: facts->cpu.arch,
                       facts->cpu.cores, str_size(facts->memory_bytes)));
    strv disks = {0};
    FOR_EACH (disk, facts->disks)
        PUSH(disks, str_fmt("%s free for %s", str_size(disk->free_bytes), disk->path));
    print_rows("Disk", disks, "unknown");
}

static const char *lacking(strv missing)
{
    return missing.count ? str_fmt(": lacks %s", strv_join(missing, ", ")) : "";
}

static void print_cuda(const struct facts *facts)
{
    const struct driver *driver = &facts->driver;
    strv rows = {0};
    if (driver->library)
        PUSH(rows,
             driver->problem
                 ? str_fmt("%s does not work: %s", driver->library, driver->problem)
                 : str_fmt("%s, up to CUDA %s", driver->library, driver->cuda_version ?: "?"));
    if (driver->version)
        PUSH(rows, str_fmt("version %s", driver->version));
    if (driver->noise)
        PUSH(rows, str_fmt("it prints: %s", driver->noise));
    print_rows("Driver", rows, "no NVIDIA driver");
    rows = (strv){0};
    FOR_EACH (gpu, facts->gpus)
        PUSH(rows, str_fmt("%s, compute capability %s", gpu->name, gpu->compute_capability));
    print_rows("GPU", rows, "none from NVIDIA");
    rows = (strv){0};
    FOR_EACH (toolkit, facts->cuda)
        PUSH(rows,
             str_fmt("%s (%s)%s", toolkit->version, toolkit->root, lacking(toolkit->missing)));
    print_rows("CUDA", rows, "no toolkit");
}

static void print_software(const struct facts *facts)
{
    strv rows = {0};
    FOR_EACH (llvm, facts->llvm)
        PUSH(rows,
             str_fmt("%s (%s)%s", llvm->version ?: "?", llvm->config, lacking(llvm->missing)));
    print_rows("LLVM", rows, "none");
    rows = (strv){0};
    FOR_EACH (loader, facts->loaders)
        PUSH(rows, str_fmt("%s (%s)", loader->path, loader->kind));
    print_rows("Loader", rows, "none");
    rows = (strv){0};
    FOR_EACH (icd, facts->icds)
        PUSH(rows, str_fmt("%s: %s%s", icd->file, str_replace(icd->library, "\r", "\\r"),
                           icd->found ? "" : " (not found)"));
    print_rows("ICD", rows, "none");
    strv missing = {0};
    FOR_EACH (tool, facts->tools)
        if (!tool->path)
            PUSH(missing, tool->name);
    print_rows("Tools", (strv){0},
               missing.count ? str_fmt("missing: %s", strv_join(missing, ", ")) : "all are there");
}

bool command_detect(struct context *context, struct error *err)
{
    struct planning planning = {0};
    if (!planning_load_some(context, &planning, err) || !planning_look(context, &planning, err))
        return false;
    FOR_EACH (skipped, planning.catalog.recipes.skipped)
        print_paragraph(stderr, "warning: ", skipped->message);
    context->json = record_encode(&facts_record, &planning.facts);
    if (!context->options.json) {
        print_system(&planning.facts);
        print_cuda(&planning.facts);
        print_software(&planning.facts);
    }
    return true;
}
