#include "base/fs.h"
#include "base/interrupt.h"
#include "cli/outcome.h"
#include "cli/planning.h"
#include "cli/screen.h"
#include "store/store.h"
#include "verify/drift.h"

#include <unistd.h>

/* Builds PoCL's tests where the work folder lacks them, from the generation's own source. */
static bool build_tests(struct run *run, struct plan *plan, const char *generation_dir,
                        struct error *err)
{
    const strv targets = suite_targets(build_suites(&plan->build, run->full_suite));
    /* CMake may find other tools now than the install did, so no install may reuse this. */
    if (!work_is_configured(plan->work))
        plan->work = str_fmt("%s-tests", plan->work);
    if (!fs_lock(plan->work, err))
        return false;
    if (work_has_built(plan->work, targets))
        return true;
    const char *sources = path_join(generation_dir, "source");
    const struct build_site site = {
        .work = plan->work,
        .tarball = path_join(sources, plan->build.source.file),
        .cache = run->request->places.cache,
        .jobs = plan->jobs,
    };
    step_list steps = {0};
    steps_prepare(&plan->build, &site, &steps);
    steps_build(&site, "Build PoCL's tests", targets, &steps);
    if (build_read_files(&plan->build, sources, err) && apply_steps(run, steps, err))
        return true;
    if (!interrupt_check(err))
        return false;
    verification_add(&run->verification,
                     (struct check){"suite", "skip", "its tests could not be built", NULL, 0});
    return FAIL(
        err, ERROR_UNFIT,
        "The suite needs the compiler, CMake, LLVM's development files and any CUDA toolkit "
        "of the install; 'clsetup install' brings them back. 'clsetup verify --quick' "
        "needs none of them.",
        "the quick checks passed, but PoCL's suite cannot be built: %s", err->message);
}

static bool run_checks(const struct options *options, struct run *run, struct plan *plan,
                       const char *generation_dir, struct error *err)
{
    step_list native = {0};
    step_list suite = {0};
    steps_verify(&native);
    steps_suite(&suite);
    return apply_steps(run, native, err) &&
           (options->quick ||
            (build_tests(run, plan, generation_dir, err) && apply_steps(run, suite, err)));
}

static void report_drift(const struct context *context, drift_list changes)
{
    json_object_set_new(context->json, "changes",
                        record_encode_all(&drift_record, changes.items, changes.count));
    if (!context->options.json)
        FOR_EACH (change, changes)
            print_paragraph(
                stdout, "Changed since the install: ",
                str_fmt("%s was %s, and is now %s", change->fact, change->was, change->now));
    fflush(stdout);
}

bool command_verify(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    if (options->quick && options->all)
        return FAIL(err, ERROR_INPUT, NULL, "give --quick or --all, not both");
    long generation = 0;
    if (!caller_find_install(context, &generation, err))
        return false;
    const char *dir = store_generation_dir(context->places.prefix, generation);
    struct receipt receipt = {0};
    struct planning planning = {.request.places = context->places};
    if (!receipt_load(dir, &receipt, err) || !planning_look(context, &planning, err) ||
        !journal_open(&context->journal, context->logs, "verify", err))
        return false;
    report_drift(context, drift_find(&receipt.facts, &planning.facts));

    struct plan plan = {
        .build = receipt.build,
        .work = path_join(context->places.works, path_base(receipt.build.key)),
        .jobs = options->jobs ?: plan_jobs(&planning.facts, receipt.build.job_memory_mb),
        .known_failures = plan_known_failures(&receipt.build, &planning.facts),
    };
    struct run run = {
        .plan = &plan,
        .request = &planning.request,
        .journal = &context->journal,
        .full_suite = options->all,
        .accepted = strv_concat(receipt.accepted_failures, options->accepted),
        .verification = {.library = path_join(dir, receipt.build.library),
                         .devices = receipt.build.devices,
                         .scratch = str_fmt("%s/check-%d", context->places.works, (int)getpid()),
                         .journal = &context->journal},
    };
    const bool ok = run_checks(options, &run, &plan, dir, err);
    fs_remove(run.verification.scratch, &(struct error){0});
    outcome_checks(context->json, ok, &run.verification);
    if (ok && !options->json)
        printf("Generation %ld in %s works%s.\n", generation, context->places.prefix,
               options->quick ? "; PoCL's suite was not run" : "");
    return ok;
}
