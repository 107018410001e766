/* The steps that run in the work folder: patch, configure, build and stage. */
#include "apply/steps.h"
#include "base/fs.h"
#include "knowledge/explain.h"

/* terminal/findings.c puts the cause before this, where the output has a message that is known. */
static const char *const BUILD_HINT =
    "The first error above is where it stopped, and the log has the whole output. If files of the "
    "work folder were damaged, --rebuild starts from the source again.";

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
           work_note_configured(run->plan->work, err);
}

static bool ran_out_of_memory(const struct proc_result *result)
{
    return !result->ok && (lines_show(result->lines, "compiler-killed") ||
                           lines_show(result->lines, "program-killed"));
}

/* A compiler's later errors mostly follow from its first, and would suggest other causes. */
static strv before_second_error(strv lines)
{
    size_t errors = 0;
    for (size_t i = 0; i < lines.count; i++)
        if (str_has(lines.items[i], " error: ") && ++errors == 2)
            return strv_from(lines.items, i);
    return lines;
}

static bool judge_build(const struct proc_result *result, struct error *err)
{
    const bool killed = ran_out_of_memory(result);
    if (journal_judge(result, "building PoCL failed: cmake", killed ? NULL : BUILD_HINT, err))
        return true;
    if (!killed)
        err->output = before_second_error(err->output);
    return false;
}

bool step_build(struct run *run, const struct step *step, struct error *err)
{
    const char *work = run->plan->work;
    if (work_is_torn(work)) {
        journal_say(run->journal, EVENT_NOTE,
                    "the machine went down during the last build, so it is compiled again");
        const struct proc_result result =
            run_in_work(run, step_build_command(work, 1, STRV("clean")));
        if (!fs_remove(path_join(work, "built"), err) ||
            !journal_judge(&result, "cleaning up failed: cmake", BUILD_HINT, err))
            return false;
    }
    if (!work_note_building(work, err))
        return false;
    struct proc_result result = run_in_work(run, step->commands.items[0]);
    for (long jobs = run->plan->jobs / 2; jobs && ran_out_of_memory(&result); jobs /= 2) {
        journal_say(run->journal, EVENT_WARNING,
                    "the compiler ran out of memory: going on with %ld job%s", jobs,
                    jobs == 1 ? "" : "s");
        result = run_in_work(run, step_build_command(work, jobs, step->targets));
    }
    return work_note_built(work, result.ok ? step->targets : (strv){0}, err) &&
           judge_build(&result, err);
}

bool step_stage(struct run *run, const struct step *step, struct error *err)
{
    const struct plan *plan = run->plan;
    const struct build *build = &plan->build;
    run->stage = (struct stage){path_join(plan->work, "stage"), build->prefix};
    run->receipt =
        (struct receipt){.choices = plan->choices, .facts = *run->facts, .build = *build};
    const char *stage = stage_path(run->stage);
    if (!fs_remove(run->stage.dir, err) ||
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
