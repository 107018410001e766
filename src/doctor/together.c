/* What works alone but not in a program: a pair that clashes, or one of the caller's variables. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"
#include "knowledge/explain.h"
#include "probe/scratch.h"

#include <string.h>

static void tell_pair(struct exam *exam, vendor_list pair, const struct group *group)
{
    const struct vendor *first = pair.items[0];
    const struct vendor *second = pair.items[1];
    const int rank = (int)best_device_rank(&first->alone) - (int)best_device_rank(&second->alone);
    const struct vendor *lesser = rank > 0 || (!rank && first->own) ? second : first;
    struct finding *finding =
        exam_add(exam, "icd-clash", SEVERITY_ERROR,
                 WITH("first", first->name, "second", second->name, "lesser", lesser->name,
                      "shared", lines_show(group->output, "icd-clash") ? "LLVM" : NULL));
    FOR_EACH (vendor, pair)
        PUSH(finding->evidence, str_fmt("%s names %s", (*vendor)->name,
                                        owned_path(exam, (*vendor)->path ?: (*vendor)->library)));
    PUSH(finding->evidence, str_fmt("together, %s", group->lack));
    finding->evidence = strv_concat(finding->evidence, scratch_said(group->output));
    if (!first->own && !second->own && first->alone.platforms.count &&
        platform_is_pocl(first->alone.platforms.items))
        finding_amend(finding, "icd-clash.pocl", NO_VALUES);
    finding->fix =
        lesser->file ? as_root_set_aside(lesser->file) : str_fmt("unset %s", lesser->name);
}

static bool find_pairs(struct exam *exam, vendor_list vendors)
{
    VEC(vendor_list) pairs = {0};
    group_list groups = {0};
    for (size_t i = 0; i < vendors.count; i++) {
        for (size_t k = i + 1; k < vendors.count; k++) {
            vendor_list pair = {0};
            PUSH(pair, vendors.items[i]);
            PUSH(pair, vendors.items[k]);
            PUSH(pairs, pair);
            PUSH(groups, pair_of(exam, vendors.items[i], vendors.items[k]));
        }
    }
    trials_of_groups(exam, groups);
    bool found = false;
    for (size_t i = 0; i < pairs.count; i++) {
        if (!groups.items[i].lack)
            continue;
        tell_pair(exam, pairs.items[i], &groups.items[i]);
        found = true;
    }
    return found;
}

static struct trial *trial_with(const struct exam *exam, strv env)
{
    struct trial *trial = NEW(struct trial);
    *trial = (struct trial){.loader = exam->together.loader, .env = env};
    return trial;
}

static bool find_variable(struct exam *exam, member_list members, const char *lack)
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
    trials_run(trials, NULL);
    for (size_t i = 0; i < trials.count; i++) {
        if (clash_lack(trials.items[i], members))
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
    member_list members = {0};
    FOR_EACH (vendor, sound)
        PUSH(members, member_of(exam, *vendor));
    const char *lack = clash_lack(together, members);
    if (!together->listed &&
        (exam_fold(exam, "icd-crashes", "no OpenCL program starts, clinfo included") ||
         (!sound.count && findings_count(exam->result.findings, SEVERITY_ERROR))))
        return;
    if (!lack && !together->listed)
        lack = together->death;
    if (!lack || find_variable(exam, members, lack) || find_pairs(exam, sound))
        return;
    exam_add(exam, "loader-disagrees", SEVERITY_ERROR,
             WITH("loader", exam->loader->path, "lack", lack))
        ->evidence = scratch_said(together->output);
}
