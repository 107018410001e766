/* What the planner makes of the facts alone. */
#include "base/version.h"
#include "plan/solver.h"

#include <sys/param.h>

static const char *yes_no(bool value)
{
    return value ? "yes" : "no";
}

var_list facts_vars(const struct facts *facts)
{
    var_list vars = {0};
    vars_add(&vars, "distro.id", facts->distro.id);
    vars_add(&vars, "distro.version", facts->distro.version);
    vars_add(&vars, "distro.codename", facts->distro.codename);
    vars_add(&vars, "distro.family", facts->distro.id);
    FOR_EACH (like, facts->distro.like)
        vars_add(&vars, "distro.family", *like);

    vars_add(&vars, "wsl.version", str_fmt("%ld", facts->wsl.version));
    vars_add(&vars, "wsl.kernel", version_find(facts->wsl.kernel));
    vars_add(&vars, "wsl.container", yes_no(facts->wsl.container));
    vars_add(&vars, "wsl.dxg", yes_no(facts->wsl.dxg));
    const strv vendors = facts->wsl.gpu_vendors.count ? facts->wsl.gpu_vendors : STRV("none");
    FOR_EACH (vendor, vendors)
        vars_add(&vars, "wsl.gpu", *vendor);

    vars_add(&vars, "driver.status", facts->driver.status);
    vars_add(&vars, "driver.library", facts->driver.library);
    vars_add(&vars, "driver.from_wsl", yes_no(str_starts(facts->driver.library, "/usr/lib/wsl/")));
    vars_add(&vars, "driver.cuda_version", facts->driver.cuda_version);
    vars_add(&vars, "driver.problem", facts->driver.problem);
    const char *lowest = NULL;
    FOR_EACH (gpu, facts->gpus)
        if (!lowest || version_compare(gpu->compute_capability, lowest) < 0)
            lowest = gpu->compute_capability;
    vars_add(&vars, "gpu.compute_capability", lowest);

    vars_add(&vars, "cpu.arch", facts->cpu.arch);
    vars_add(&vars, "cpu.level", facts->cpu.level);
    return vars;
}

void choices_add_vars(const struct choices *choices, var_list *vars)
{
    vars_add(vars, "pocl.version", choices->pocl.version);
    vars_add(vars, "llvm.version", choices->llvm.version);
    vars_add(vars, "llvm.major", version_major(choices->llvm.version));
    vars_add(vars, "cuda.version", choices->cuda.version);
}

long plan_jobs(const struct facts *facts, long job_memory_mb)
{
    long jobs = facts->cpu.cores;
    if (job_memory_mb > 0 && facts->memory_bytes > 0)
        jobs = MIN(jobs, facts->memory_bytes / 1000000 / job_memory_mb);
    return MAX(jobs, 1);
}

/* Receipts of format 1, and copies of its recipe, excuse these under WSL. They show wrong results
 * and crashes there. */
static bool is_withdrawn(const struct known_failure *known, const char *test)
{
    return strv_has(known->when, "wsl.version == 2") &&
           strv_has(STRV("kernel/test_as_type_loopvec",
                         "regression/clSetKernelArg_overwriting_the_previous_kernel's_args_loopvec",
                         "runtime/test_device_address", "runtime/test_svm"),
                    test);
}

strv plan_known_failures(const struct build *build, const struct facts *facts)
{
    strv tests = {0};
    FOR_EACH (known, build->known_failures)
        FOR_EACH (test, known->tests)
            if (conditions_hold(known->when, facts_vars(facts)) && !is_withdrawn(known, *test))
                PUSH(tests, *test);
    return tests;
}

static long megabytes_for(const char *role, const struct solution *solution,
                          const struct solver *solver)
{
    if (str_eq(role, "work"))
        return solution->recipe->work_mb +
               (solution->cuda.recipe ? solution->cuda.recipe->work_mb : 0);
    if (str_eq(role, "store"))
        return solution->recipe->store_mb;
    return str_eq(role, "system") && solution->llvm.packages.count ? solver->distro->llvm_mb : 0;
}

bool check_disks(const struct solver *solver, const struct solution *solution,
                 const struct plan *plan, struct error *err)
{
    long downloads = 0;
    FOR_EACH (step, plan->steps)
        downloads += step->download_bytes;
    /* A build that goes on has taken much of its space already. */
    const bool begun = strv_has(solver->request->configured, plan->build.key);
    FOR_EACH (disk, solver->facts->disks) {
        long total = 0;
        strv shares = {0};
        FOR_EACH (other, solver->facts->disks) {
            const long bytes = str_eq(other->role, "cache")
                                   ? downloads
                                   : megabytes_for(other->role, solution, solver) * 1000000;
            if (other->device == disk->device && bytes && !(begun && str_eq(other->role, "work"))) {
                total += bytes;
                PUSH(shares, str_fmt("%s needs %s", other->path, str_size(bytes)));
            }
        }
        if (total > disk->free_bytes) {
            err->details = shares;
            return FAIL(err, ERROR_UNFIT,
                        "Free some space. XDG_STATE_HOME moves the build, --cache the downloads "
                        "and --prefix the install.",
                        "too little disk space: %s is needed, and %s is free on the disk of %s",
                        str_size(total), str_size(disk->free_bytes), disk->path);
        }
    }
    return true;
}
