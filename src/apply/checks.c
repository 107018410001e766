/* The steps that prove an install. */
#include "apply/steps.h"
#include "base/fs.h"
#include "base/interrupt.h"

bool step_verify(struct run *run, const struct step *step, struct error *err)
{
    run->verification.all_builtins = run->full_suite;
    return verify_native(&run->verification, err);
}

bool step_coexist(struct run *run, const struct step *step, struct error *err)
{
    return verify_coexist(&run->verification, run->request->places.vendors, err);
}

/* Where the work folder lacks the tests, they are built from the generation's own source. */
bool step_tests(struct run *run, const struct step *step, struct error *err)
{
    struct plan *plan = run->plan;
    const strv targets = suite_targets(build_suites(&plan->build, run->full_suite));
    /* CMake may find other tools now than the install did, so no install may reuse this. */
    if (!work_is_configured(plan->work))
        plan->work = str_fmt("%s" TESTS_SUFFIX, plan->work);
    if (!work_claim(plan->work, run->request->places.prefix, err))
        return false;
    if (work_has_built(plan->work, targets))
        return true;
    const char *sources = path_join(plan->generation->dir, "source");
    const struct build_site site = {
        .work = plan->work,
        .tarball = path_join(sources, plan->build.source.file),
        .cache = run->request->places.cache,
        .jobs = plan->jobs,
    };
    step_list steps = {0};
    steps_prepare(&plan->build, &site, &steps);
    steps_build(&site, "Build PoCL's tests", targets, &steps);
    if (build_read_files(&plan->build, sources, err) && run_steps(run, steps, err))
        return true;
    if (!interrupt_check(err))
        return false;
    verification_add(&run->verification,
                     (struct check){"suite", "skip", "its tests could not be built", NULL, 0});
    const strv rebuild =
        strv_concat(STRV("clsetup", "install", "--rebuild"), run->request->store_options);
    return FAIL(
        err, ERROR_UNFIT,
        str_fmt(
            "The suite needs the compiler, CMake, LLVM's development files and any CUDA toolkit "
            "of the build. 'clsetup verify --quick' needs none of them. This installs them, and "
            "builds PoCL:\n  %s",
            strv_command(rebuild)),
        "the quick checks passed, but PoCL's suite cannot be built: %s", err->message);
}

bool step_suite(struct run *run, const struct step *step, struct error *err)
{
    const struct generation *generation = run->plan->generation;
    const struct suite_request request = {
        .suites = build_suites(&run->plan->build, run->full_suite),
        .build_dir = path_join(run->plan->work, "build"),
        .jobs = run->plan->jobs,
        .known = run->plan->known_failures,
        .accepted = generation ? strv_concat(generation->receipt.accepted_failures, run->accepted)
                               : run->accepted,
        .accepted_used = &run->receipt.accepted_failures,
    };
    return verify_suite(&run->verification, &request, err);
}
