/* What works alone but not in a program: a pair that clashes, or one of the caller's variables. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"
#include "knowledge/explain.h"
#include "probe/scratch.h"

#include <string.h>

/* What `trial` lacks of that which the vendor gives alone, or NULL. */
static const char *shortfall(const struct trial *trial, const struct vendor *vendor)
{
    if (!trial->listed)
        return str_fmt("the program ends before it has a platform: %s",
                       trial->death ?: trial->refusal);
    FOR_EACH (alone, vendor->alone.platforms) {
        const struct platform *platform = trial_platform(trial, alone);
        for (size_t i = 0; i < alone->devices.count; i++) {
            const struct device *device = &alone->devices.items[i];
            if (device->problem)
                continue;
            if (!platform || i >= platform->devices.count)
                return str_fmt("%s is not listed", device->name);
            if (platform->devices.items[i].problem)
                return str_fmt("on %s, %s", device->name, platform->devices.items[i].problem);
        }
    }
    return NULL;
}

static const char *shortfall_of_any(const struct trial *trial, vendor_list vendors)
{
    const char *lack = NULL;
    FOR_EACH (vendor, vendors)
        lack = lack ?: shortfall(trial, *vendor);
    return lack;
}

static void tell_pair(struct exam *exam, vendor_list pair, const struct trial *trial)
{
    const struct vendor *first = pair.items[0];
    const struct vendor *second = pair.items[1];
    const int rank = (int)best_device_rank(&first->alone) - (int)best_device_rank(&second->alone);
    const struct vendor *lesser = rank > 0 || (!rank && first->own) ? second : first;
    struct finding *finding =
        exam_add(exam, "icd-clash", SEVERITY_ERROR,
                 WITH("first", first->name, "second", second->name, "lesser", lesser->name,
                      "shared", lines_show(trial->output, "icd-clash") ? "LLVM" : NULL));
    FOR_EACH (vendor, pair)
        PUSH(finding->evidence, str_fmt("%s names %s", (*vendor)->name,
                                        owned_path(exam, (*vendor)->path ?: (*vendor)->library)));
    PUSH(finding->evidence, str_fmt("together, %s", shortfall_of_any(trial, pair)));
    finding->evidence = strv_concat(finding->evidence, scratch_said(trial->output));
    if (!first->own && !second->own && first->alone.platforms.count &&
        platform_is_pocl(first->alone.platforms.items))
        finding_amend(finding, "icd-clash.pocl", NO_VALUES);
    finding->fix =
        lesser->file ? as_root_set_aside(lesser->file) : str_fmt("unset %s", lesser->name);
}

static bool find_pairs(struct exam *exam, vendor_list vendors)
{
    VEC(vendor_list) pairs = {0};
    trial_list trials = {0};
    for (size_t i = 0; i < vendors.count * vendors.count; i++) {
        vendor_list pair = {0};
        PUSH(pair, vendors.items[i / vendors.count]);
        PUSH(pair, vendors.items[i % vendors.count]);
        if (pair.items[0] == pair.items[1])
            continue;
        PUSH(pairs, pair);
        PUSH(trials, trial_of_some(exam, pair, trial_env(exam, false)));
    }
    trials_run(trials);
    strv told = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const vendor_list pair = pairs.items[i];
        const char *first = pair.items[0]->name;
        const char *second = pair.items[1]->name;
        if (!shortfall_of_any(trials.items[i], pair) ||
            strv_has(told, str_fmt("%s\n%s", second, first)))
            continue;
        PUSH(told, str_fmt("%s\n%s", first, second));
        tell_pair(exam, pair, trials.items[i]);
    }
    return told.count;
}

static struct trial *trial_with(const struct exam *exam, strv env)
{
    struct trial *trial = NEW(struct trial);
    *trial = (struct trial){.loader = exam->together.loader, .env = env};
    return trial;
}

static bool find_variable(struct exam *exam, vendor_list vendors, const char *lack)
{
    const strv suspects = STRV("POCL_*", "OCL_ICD_*", "OPENCL_*");
    const strv env = env_current();
    strv settings = {0};
    strv fixes = {0};
    trial_list trials = {0};
    FOR_EACH (setting, env) {
        const char *name = str_ndup(*setting, strcspn(*setting, "="));
        if (!strv_glob(suspects, name) || strv_has(STRV("POCL_CACHE_DIR", "POCL_DEBUG"), name))
            continue;
        /* Older loaders from Khronos put a file's name right after this folder's. */
        const bool folder = str_eq(name, "OCL_ICD_VENDORS");
        const char *slashed = str_fmt("%s/", env_get(env, name));
        PUSH(settings, *setting);
        PUSH(fixes, folder ? str_fmt("export %s=%s", name, str_quote(slashed))
                           : str_fmt("unset %s", name));
        PUSH(trials, trial_with(exam, folder ? env_with(exam->together.env,
                                                        STRV(str_fmt("%s=%s", name, slashed)))
                                             : env_without(exam->together.env, STRV(name))));
    }
    trials_run(trials);
    for (size_t i = 0; i < trials.count; i++) {
        if (shortfall_of_any(trials.items[i], vendors))
            continue;
        exam_add(exam, "variable-harms",
                 best_device_rank(&exam->together) < exam->offered ? SEVERITY_ERROR
                                                                   : SEVERITY_WARNING,
                 WITH("setting", settings.items[i], "lack", lack))
            ->fix = fixes.items[i];
        return true;
    }
    return false;
}

/* A child that died on one device did not try the rest, for which their own trials then speak. */
static void complete(struct exam *exam)
{
    FOR_EACH (vendor, exam->vendors) {
        FOR_EACH (alone, (*vendor)->alone.platforms) {
            const struct platform *platform = trial_platform(&exam->together, alone);
            for (size_t i = 0; platform && i < platform->devices.count; i++)
                if (!platform->devices.items[i].tried && i < alone->devices.count)
                    platform->devices.items[i] = alone->devices.items[i];
        }
    }
    FOR_EACH (platform, exam->together.platforms)
        FOR_EACH (device, platform->devices)
            if (!device->tried)
                device->problem = "an earlier device ended the trial";
}

void judge_together(struct exam *exam)
{
    const struct trial *together = &exam->together;
    if (!exam->loader || together->refusal)
        return;
    complete(exam);
    vendor_list sound = {0};
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        const struct platform *platform = vendor->alone.platforms.items;
        const bool cacheless = exam->closed_cache && platform && platform_is_pocl(platform);
        if (vendor_is_in_use(vendor) && vendor->alone.listed && !(cacheless && together->listed))
            PUSH(sound, *each);
    }
    const char *lack = shortfall_of_any(together, sound);
    if (!together->listed &&
        (exam_fold(exam, "icd-crashes", "no OpenCL program starts, clinfo included") ||
         (!sound.count && findings_count(exam->result.findings, SEVERITY_ERROR))))
        return;
    lack = lack ?: together->listed ? NULL : together->death;
    if (!lack || find_variable(exam, sound, lack) || find_pairs(exam, sound))
        return;
    exam_add(exam, "loader-disagrees", SEVERITY_ERROR,
             WITH("loader", exam->loader->path, "lack", lack))
        ->evidence = scratch_said(together->output);
}
