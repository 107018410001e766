#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "probe/platforms.h"
#include "probe/scratch.h"
#include "verify/health.h"
#include "verify/verify.h"

enum {
    CHECK_TIMEOUT_S = 300,
    ALL_BUILTINS_TIMEOUT_S = 3600,
};

bool verification_env(const struct verification *verification, strv *env, struct error *err)
{
    const char *vendors = path_join(verification->scratch, "vendors");
    const char *kernels = path_join(verification->scratch, "kernels");
    *env = env_with(env_with_vendors(env_clean(), vendors),
                    STRV(str_fmt("POCL_CACHE_DIR=%s", kernels)));
    return fs_fresh_dir(kernels, err) && fs_fresh_dir(vendors, err) &&
           scratch_vendors(vendors, STRV(verification->library), err);
}

void verification_add(struct verification *verification, struct check check)
{
    PUSH(verification->checks, check);
    journal_say(verification->journal, str_eq(check.status, "warn") ? EVENT_WARNING : EVENT_NOTE,
                "%s%s: %s", check.name, str_eq(check.status, "fail") ? " FAILED" : "",
                check.detail);
}

const char *device_type_of(const char *kind)
{
    return str_eq(kind, "cuda") ? "gpu" : kind;
}

/* The loader then goes by the registered entry, as it does for programs. The entries beside that
 * one are for the check `coexist`. */
static bool use_entry(const struct verification *verification, strv *env, struct error *err)
{
    const char *dir = path_join(verification->scratch, "registered");
    if (!verification->entry)
        return true;
    *env = env_with_vendors(*env, dir);
    return fs_mkdirs(dir, err) &&
           fs_link(path_join(dir, path_base(verification->entry)), verification->entry, err);
}

/* Why the wanted devices are not all there, or NULL. */
static const char *find_devices(struct verification *verification, strv env, struct error *err)
{
    platform_list platforms = {0};
    const char *noise = NULL;
    if (!platforms_ask(
            (struct probe_call){.env = env, .journal = verification->journal, .noise = &noise},
            &platforms, err))
        return str_fmt("listing the devices failed: %s", err->message);
    if (noise)
        verification_add(
            verification,
            (struct check){"noise", "warn", str_fmt("loading it prints: %s", noise), NULL, 0});
    if (!platforms.count) {
        const strv missing =
            linkage_of(verification->library, path_dir(verification->library)).missing;
        return missing.count ? str_fmt("PoCL does not load without %s", strv_join(missing, ", "))
                             : str_fmt("the loader does not load %s",
                                       verification->entry ?: verification->library);
    }
    verification->platform = platforms.items[0];
    FOR_EACH (kind, verification->devices) {
        bool found = false;
        FOR_EACH (device, verification->platform.devices)
            found = found || str_eq(device->type, device_type_of(*kind));
        if (!found)
            return str_fmt("PoCL loads, but lists no %s device", device_type_of(*kind));
    }
    return NULL;
}

static void compare_rate(struct verification *verification, const struct check *check)
{
    /* Two GPUs of one name are measured against the slower. */
    double before = 0;
    FOR_EACH (earlier, verification->rates)
        if (str_eq(earlier->device, check->device) && earlier->gflops > 0 &&
            (before == 0 || earlier->gflops < before))
            before = earlier->gflops;
    if (check->gflops <= 0 || check->gflops >= before / 2)
        return;
    verification->slow = true;
    const char *detail =
        str_fmt("the SGEMM has fallen from %s to %s GFLOP/s. Is the machine busy, or on battery?",
                str_rate(before), str_rate(check->gflops));
    verification_add(verification, (struct check){"speed", "warn", detail, check->device, 0});
}

/* On a GPU they run side by side, as each spends most of its time on waking the device and on
 * compiling. Where the first would take the device from the SGEMM that is timed, they take turns.
 */
static void run_checks(struct verification *verification, size_t number, strv env, strv *failures,
                       strv *noise)
{
    static const char *const names[] = {"maths", "sgemm", "runtime"};
    static const char *const titles[] = {"the built-in functions", "the SGEMM", "the run time"};
    const struct device *listed = &verification->platform.devices.items[number];
    const char *device = listed->name;
    struct proc procs[COUNT(names)];
    struct proc_result results[COUNT(names)];
    for (size_t i = 0; i < COUNT(names); i++)
        procs[i] = probe_proc(&(struct probe_call){
            .args = STRV("compute", "0", str_fmt("%zu", number), names[i]),
            .env = env,
            .timeout_s = CHECK_TIMEOUT_S,
        });
    if (verification->all_builtins) {
        procs[0].argv = strv_concat(procs[0].argv, STRV("all"));
        procs[0].timeout_s = ALL_BUILTINS_TIMEOUT_S;
    }
    const size_t together =
        str_eq(listed->type, "gpu") && !verification->all_builtins ? COUNT(names) : 1;
    for (size_t i = 0; i < COUNT(names); i += together)
        journal_run_all(verification->journal, procs + i, results + i, together);
    for (size_t i = 0; i < COUNT(names); i++) {
        struct check check = {0};
        struct error problem = {0};
        const bool passed = probe_read(&results[i], &check_record, &check, &problem);
        check.name = names[i];
        check.status = passed ? "pass" : "fail";
        check.detail = passed ? check.detail : problem.message;
        check.device = device;
        verification_add(verification, check);
        compare_rate(verification, &check);
        /* The first prints only the wrong functions, of which its message has just a few. */
        *noise = strv_concat(*noise, i == 0 ? problem.output : problem.details);
        if (!passed)
            PUSH(*failures, str_fmt("%s failed on %s", titles[i], device));
    }
}

bool verify_native(struct verification *verification, struct error *err)
{
    strv env = {0};
    if (!fs_fresh_dir(verification->scratch, err) || !verification_env(verification, &env, err) ||
        !use_entry(verification, &env, err))
        return false;
    const char *hint = "Check that the driver works (nvidia-smi) and is up to date, or try another "
                       "LLVM with --set llvm=VERSION.";
    const char *problem = find_devices(verification, env, err);
    if (problem) {
        verification_add(verification, (struct check){"device", "fail", problem, NULL, 0});
        return interrupt_check(err) && FAIL(err, ERROR_FAILED, hint, "%s", problem);
    }
    strv failures = {0};
    strv noise = {0};
    for (size_t i = 0; i < verification->platform.devices.count; i++) {
        const struct device *device = &verification->platform.devices.items[i];
        const char *detail = str_fmt("%s (%s)", device->name, device->type);
        verification_add(verification, (struct check){"device", "pass", detail, device->name, 0});
        run_checks(verification, i, env, &failures, &noise);
        if (!interrupt_check(err))
            return false;
    }
    if (!failures.count)
        return true;
    FOR_EACH (check, verification->checks)
        if (str_eq(check->status, "fail"))
            PUSH(err->details, str_fmt("%s: %s", check->name, check->detail));
    err->details = strv_concat(err->details, noise);
    return interrupt_check(err) && FAIL(err, ERROR_FAILED, hint, "%s", strv_join(failures, "; "));
}
