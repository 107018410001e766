/* The steps that run in the work folder: patch, configure, build and stage. */
#include "apply/steps.h"
#include "base/fs.h"

static const char *const BUILD_HINT =
    "The log has the whole output. Another LLVM may help: --set llvm=VERSION.";

bool work_is_configured(const char *work)
{
    return fs_exists(path_join(work, "configured")) && fs_is_dir(path_join(work, "source")) &&
           fs_is_dir(path_join(work, "build"));
}

bool work_reset(const struct plan *plan, struct error *err)
{
    const strv parts = STRV("configured", "built", "source", "build", "cuda", "patches", "files");
    FOR_EACH (part, parts)
        if (!fs_remove(path_join(plan->work, *part), err))
            return false;
    return build_write_files(&plan->build, plan->work, err);
}

const char *work_stage(const struct plan *plan)
{
    return path_join(path_join(plan->work, "stage"), plan->build.prefix);
}

static strv built_targets(const char *work)
{
    return str_split(fs_text(path_join(work, "built")), "\n");
}

bool work_has_built(const char *work, strv targets)
{
    const strv built = built_targets(work);
    FOR_EACH (target, targets)
        if (!strv_has(built, *target))
            return false;
    return targets.count && work_is_configured(work);
}

static struct proc_result run_in_work(const struct run *run, strv argv)
{
    return journal_run(run->journal, (struct proc){.argv = argv, .dir = run->plan->work});
}

static bool run_commands(const struct run *run, const struct step *step, const char *what,
                         const char *hint, struct error *err)
{
    FOR_EACH (command, step->commands) {
        const struct proc_result result = run_in_work(run, *command);
        if (!journal_judge(&result, what, hint, err))
            return false;
    }
    return true;
}

bool step_patch(struct run *run, const struct step *step, struct error *err)
{
    return run_commands(
        run, step, "patch",
        "A patch of the recipe does not fit this source. --set pocl=VERSION chooses "
        "another release.",
        err);
}

bool step_configure(struct run *run, const struct step *step, struct error *err)
{
    return run_commands(run, step, "configuring PoCL failed: cmake", BUILD_HINT, err) &&
           fs_write(path_join(run->plan->work, "configured"), "", err);
}

static bool ran_out_of_memory(const struct proc_result *result)
{
    const strv signs = STRV("*Killed signal terminated*", "*: Killed*", "Killed", "*Error 137*",
                            "*out of memory*", "*virtual memory exhausted*");
    FOR_EACH (line, result->lines)
        if (strv_glob(signs, *line))
            return true;
    return false;
}

bool step_build(struct run *run, const struct step *step, struct error *err)
{
    const char *work = run->plan->work;
    struct proc_result result = run_in_work(run, step->commands.items[0]);
    for (long jobs = run->plan->jobs / 2; jobs && !result.ok && ran_out_of_memory(&result);
         jobs /= 2) {
        journal_say(run->journal, EVENT_WARNING,
                    "the compiler ran out of memory: going on with %ld job%s", jobs,
                    jobs == 1 ? "" : "s");
        result = run_in_work(run, step_build_command(work, jobs, step->targets));
    }
    const char *hint = !result.ok && ran_out_of_memory(&result)
                           ? "Memory ran out. Close other programs, or give WSL more in .wslconfig."
                           : BUILD_HINT;
    strv built = built_targets(work);
    FOR_EACH (target, step->targets)
        strv_add_new(&built, *target);
    return journal_judge(&result, "building PoCL failed: cmake", hint, err) &&
           fs_write(path_join(work, "built"), strv_join(built, "\n"), err);
}

bool step_stage(struct run *run, const struct step *step, struct error *err)
{
    const struct plan *plan = run->plan;
    const struct build *build = &plan->build;
    const char *stage = work_stage(plan);
    if (!fs_remove(path_join(plan->work, "stage"), err) ||
        !run_commands(run, step, "staging PoCL failed: cmake", BUILD_HINT, err))
        return false;
    run->verification.library = path_join(stage, build->library);
    if (!fs_exists(run->verification.library))
        return FAIL(err, ERROR_FAILED, "Check 'prefix' and 'library' in the recipe's [install].",
                    "the build did not install %s", run->verification.library);
    FOR_EACH (copy, build->copies)
        if (!fs_copy(str_replace(copy->from, WORK_MARK, plan->work), path_join(stage, copy->to),
                     err))
            return false;
    /* So that the tests can be built again from the generation alone. */
    const char *sources = path_join(stage, "source");
    return fs_copy(path_join(run->request->places.cache, build->source.file),
                   path_join(sources, build->source.file), err) &&
           build_write_files(build, sources, err);
}
