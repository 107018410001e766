#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "verify/ctest.h"
#include "verify/verify.h"

#include <sys/param.h>

enum {
    GPU_JOBS = 8, /* each test holds a context, and so some of the GPU's memory */
    DEFAULT_TIMEOUT_S = 600,
    FEW_FAILURES = 8, /* more than this are not worth accepting one by one */
};

/* One suite on one device. */
struct round {
    struct verification *verification;
    const struct suite_request *request;
    const struct suite *suite;
    const char *device;
    strv settings; /* the variables that select the device */
};

static bool run_ctest(const struct round *round, strv arguments, struct proc_result *result,
                      struct error *err)
{
    const struct verification *verification = round->verification;
    /* In the build folder, CTestCustom.cmake would point every test at the uninstalled library. */
    const char *dir = path_join(verification->scratch, "suite");
    strv env = {0};
    if (!fs_fresh_dir(dir, err) ||
        !fs_write(path_join(dir, "CTestTestfile.cmake"),
                  str_fmt("subdirs([==[%s]==])\n", round->request->build_dir), err) ||
        !verification_env(verification, &env, err))
        return false;
    const char *timeout = str_fmt("%ld", round->suite->timeout_s ?: DEFAULT_TIMEOUT_S);
    *result =
        journal_run(verification->journal,
                    (struct proc){
                        .argv = strv_concat(
                            STRV("ctest", "--output-on-failure", "--timeout", timeout), arguments),
                        .env = env_with(env, round->settings),
                        .dir = dir,
                    });
    return interrupt_check(err);
}

static strv selection(const struct round *round)
{
    const struct suite *suite = round->suite;
    const long jobs = round->request->jobs;
    strv arguments =
        STRV("-j", str_fmt("%ld", str_eq(suite->device, "cuda") ? MIN(jobs, GPU_JOBS) : jobs));
    const char *const filters[][2] = {
        {"-L", suite->label}, {"-R", suite->include}, {"-E", suite->exclude}};
    for (size_t i = 0; i < COUNT(filters); i++)
        if (filters[i][1])
            arguments = strv_concat(arguments, STRV(filters[i][0], filters[i][1]));
    return arguments;
}

static void add_check(const struct round *round, const char *status, const char *detail)
{
    verification_add(round->verification,
                     (struct check){"suite", status, detail, round->device, 0});
}

/* Moves to `passed` the failed tests that pass alone, and keeps the output of the first other. */
static bool rerun_alone(const struct round *round, struct ctest_report *report, strv *notes,
                        struct error *err)
{
    const struct suite_request *request = round->request;
    const strv failed = report->failed;
    report->failed = (strv){0};
    FOR_EACH (test, failed) {
        struct proc_result result;
        if (!run_ctest(round, STRV("-R", ctest_only(*test)), &result, err))
            return false;
        if (strv_has(ctest_read(result.out).passed, *test)) {
            PUSH(report->passed, *test);
            const char *detail = str_fmt("%s passed when rerun alone, after it had failed", *test);
            verification_add(round->verification,
                             (struct check){"rerun", "warn", detail, round->device, 0});
        } else if (strv_has(request->known, *test)) {
            PUSH(*notes, str_fmt("%s (known to fail on this kind of machine)", *test));
        } else if (strv_has(request->accepted, *test)) {
            PUSH(*notes, str_fmt("%s (accepted)", *test));
            strv_add_new(request->accepted_used, *test);
        } else {
            if (!report->failed.count)
                err->details = lines_that_matter(result.lines);
            PUSH(report->failed, *test);
        }
    }
    return true;
}

static bool run_round(const struct round *round, struct error *err)
{
    struct proc_result result;
    if (!run_ctest(round, selection(round), &result, err))
        return false;
    struct ctest_report report = ctest_read(result.out);
    const size_t ran = report.passed.count + report.failed.count;
    /* CTest exits with 0 when it finds no test. */
    if (!ran || (long)(ran + report.skipped.count) != report.announced ||
        (!result.ok && !report.failed.count)) {
        const char *detail =
            str_fmt("%s; ctest %s", ran ? "the run was cut short" : "no test ran", result.outcome);
        add_check(round, "fail", detail);
        err->details = lines_that_matter(result.lines);
        return FAIL(err, ERROR_FAILED, "Check the recipe's [suite] section, and that ctest works.",
                    "PoCL's suite proved nothing on %s: %s", round->device, detail);
    }
    strv tolerated = {0};
    if (!rerun_alone(round, &report, &tolerated, err))
        return false;
    const strv failed = strv_concat(report.failed, tolerated);
    const char *counts = str_fmt("%zu passed, %zu skipped, %zu failed%s%s", report.passed.count,
                                 report.skipped.count, failed.count, failed.count ? ": " : "",
                                 strv_join(failed, ", "));
    const char *good = tolerated.count ? "warn" : "pass";
    add_check(round, report.failed.count ? "fail" : good, counts);
    if (!report.failed.count)
        return true;
    if (report.failed.count > FEW_FAILURES)
        return FAIL(err, ERROR_FAILED,
                    "So many failures usually have one cause. The log has each test's output.",
                    "%zu tests of PoCL's suite failed on %s, also when rerun alone",
                    report.failed.count, round->device);
    strv flags = {0};
    FOR_EACH (test, report.failed)
        PUSH(flags, str_fmt("--accept-failure %s", str_quote(*test)));
    return FAIL(err, ERROR_FAILED,
                str_fmt("If you can do without what it tests, add: %s", strv_join(flags, " ")),
                "PoCL's suite failed on %s, also when rerun alone: %s", round->device,
                strv_join(report.failed, ", "));
}

/* PoCL's tests take the first device, so each GPU in turn is made the only one. */
static const char *only_gpu(size_t number)
{
    const strv visible = str_split(env_value("CUDA_VISIBLE_DEVICES"), ", ");
    return number < visible.count ? str_fmt("CUDA_VISIBLE_DEVICES=%s", visible.items[number])
                                  : str_fmt("CUDA_VISIBLE_DEVICES=%zu", number);
}

bool verify_suite(struct verification *verification, const struct suite_request *request,
                  struct error *err)
{
    FOR_EACH (kind, verification->devices) {
        struct round round = {.verification = verification, .request = request};
        FOR_EACH (suite, request->suites)
            round.suite = str_eq(suite->device, *kind) ? suite : round.suite;
        if (!round.suite) {
            add_check(&round, "fail", "no test ran");
            return FAIL(err, ERROR_FAILED, "Add a [suite] section to it.",
                        "the recipe names no tests for the %s device", *kind);
        }
        size_t number = 0;
        FOR_EACH (device, verification->platform.devices) {
            if (!str_eq(device->type, device_type_of(*kind)))
                continue;
            round.device = device->name;
            round.settings = round.suite->env;
            if (str_eq(*kind, "cuda"))
                round.settings = strv_concat(round.settings, STRV(only_gpu(number++)));
            if (!run_round(&round, err))
                return false;
        }
    }
    return true;
}
