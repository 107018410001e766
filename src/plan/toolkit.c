#include "base/fs.h"
#include "base/version.h"
#include "plan/solver.h"

/* Why this toolkit cannot be used, or NULL. */
static const char *objection(const struct solver *solver, const struct pocl_recipe *recipe,
                             const struct toolkit *toolkit)
{
    const char *wanted = solver->settings.cuda;
    const struct driver *driver = &solver->facts->driver;
    if (setting_is_path(wanted) ? !str_eq(wanted, toolkit->root)
                                : !version_in_range(toolkit->version, wanted))
        return str_fmt("is not the one asked for (%s)", wanted);
    if (!toolkit->usable)
        return str_fmt("lacks %s", strv_join(toolkit->missing, ", "));
    if (!version_in_range(toolkit->version, recipe->cuda_range))
        return str_fmt("is not %s, as PoCL %s needs", recipe->cuda_range, recipe->version);
    if (toolkit_too_new(toolkit->version, driver))
        return str_fmt("is too new for the driver, which goes up to CUDA %s", driver->cuda_version);
    if (!toolkit->stub && !driver->library)
        return "has no libcuda.so to link against, and there is no driver";
    return NULL;
}

static const char *download_objection(const struct solver *solver, const struct cuda_recipe *recipe)
{
    if (!str_eq(recipe->arch, solver->facts->cpu.arch))
        return str_fmt("is only for %s", recipe->arch);
    struct error err = {0};
    FOR_EACH (archive, recipe->archives)
        if (!source_reachable(solver, &archive->source, &err))
            return str_fmt("is out of reach: %s", err.message);
    return NULL;
}

static void consider(const struct toolkit_option *candidate, struct toolkit_option *best)
{
    if (!best->toolkit.version ||
        version_compare(candidate->toolkit.version, best->toolkit.version) > 0)
        *best = *candidate;
}

static void consider_downloads(const struct solver *solver, const struct pocl_recipe *pocl,
                               strv *reasons, struct toolkit_option *option)
{
    const char *why =
        str_fmt("%s, so the parts that the build reads are downloaded", strv_join(*reasons, "; "));
    const char *root = WORK_MARK "/cuda";
    FOR_EACH (recipe, solver->request->catalog->recipes.cuda) {
        const struct toolkit toolkit = {
            .root = root,
            .version = recipe->version,
            .usable = true,
            .libdevice = path_join(root, recipe->libdevice),
            .stub = path_join(root, recipe->stub),
        };
        const char *problem =
            objection(solver, pocl, &toolkit) ?: download_objection(solver, recipe);
        if (problem)
            PUSH(*reasons, str_fmt("the download of CUDA %s %s", recipe->version, problem));
        else
            consider(&(struct toolkit_option){toolkit, recipe, why}, option);
    }
}

bool choose_toolkit(const struct solver *solver, const struct pocl_recipe *recipe,
                    struct toolkit_option *option, struct error *err)
{
    const char *ceiling = solver->facts->driver.cuda_version;
    const char *why = ceiling ? str_fmt("it is the newest installed toolkit that fits the driver, "
                                        "which goes up to CUDA %s",
                                        ceiling)
                              : "it is the newest installed toolkit that fits";
    strv reasons = {0};
    FOR_EACH (toolkit, solver->facts->cuda) {
        const char *problem = objection(solver, recipe, toolkit);
        if (problem)
            PUSH(reasons, str_fmt("CUDA %s (%s) %s", toolkit->version, toolkit->root, problem));
        else
            consider(&(struct toolkit_option){*toolkit, NULL, why}, option);
    }
    if (!solver->facts->cuda.count)
        PUSH(reasons, "no CUDA toolkit is installed");
    if (!option->toolkit.version)
        consider_downloads(solver, recipe, &reasons, option);
    if (option->toolkit.version)
        return true;
    err->details = reasons;
    return FAIL(err, ERROR_UNFIT,
                "Update NVIDIA's driver (under WSL: on Windows), or install a toolkit that fits, "
                "without its driver. --set cuda=DIR names one in an unusual place.",
                "no CUDA toolkit fits");
}

const char *plan_libdevice_licence(const struct recipes *recipes, const struct receipt *receipt)
{
    const bool holds = strv_has(receipt->build.devices, "cuda") && recipes->cuda.count;
    return holds ? recipes->cuda.items[0].licence : NULL;
}
