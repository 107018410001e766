/* What the machine could have and does not: a driver that is not registered, or not there. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"

#include <sys/param.h>
#include <unistd.h>

static const char *first_device(const struct vendor *vendor)
{
    FOR_EACH (platform, vendor->alone.platforms)
        FOR_EACH (device, platform->devices)
            if (device->tried && !device->problem)
                return device->name;
    return NULL;
}

/* Whether it works beside the drivers that are registered, and are to stay. */
static bool gets_along(const struct exam *exam, const struct vendor *newcomer)
{
    if (!exam->loader)
        return true;
    group_list pairs = {0};
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        const bool leaves = !best_device_rank(&vendor->alone) && remedy_takes(exam, vendor->file);
        if (vendor->origin == ORIGIN_READ && vendor->alone.listed && !leaves)
            PUSH(pairs, pair_of(exam, vendor, newcomer));
    }
    trials_of_groups(exam, pairs);
    FOR_EACH (pair, pairs)
        if (pair->lack)
            return false;
    return true;
}

static void tell_stray(struct exam *exam, struct vendor *vendor, enum severity severity)
{
    const bool clashes = !gets_along(exam, vendor);
    const strv values =
        WITH("file", vendor->file, "folder", str_fmt("%s/", path_dir(vendor->file)));
    struct finding *finding = exam_add(exam, "icd-stray", severity, values);
    const char *home = env_value("HOME");
    if (clashes)
        finding_amend(finding, "icd-stray.clashes", values);
    else if (geteuid() != 0 && !exam->request->vendors && home &&
             path_is_under(vendor->path, STRV(home)))
        finding_amend(finding, "icd-stray.at-home", values);
    else
        remedy_write(exam, finding, remedy_free_name(exam, exam->registry, path_base(vendor->file)),
                     vendor->library);
}

static void tell_unread(struct exam *exam, struct vendor *vendor, enum severity severity)
{
    if (vendor->origin == ORIGIN_STRAY) {
        tell_stray(exam, vendor, severity);
    } else if (vendor->origin == ORIGIN_OWN) {
        exam_add(exam, "install-unregistered", severity, WITH("prefix", exam->request->own.prefix))
            ->fix = exam->request->own.use;
    } else if (vendor->origin == ORIGIN_LIBRARY) {
        remedy_write(exam, exam_add(exam, "nvidia-icd-missing", severity, NO_VALUES),
                     remedy_free_name(exam, exam->registry, "nvidia.icd"), vendor->library);
    } else {
        exam_add(exam, "vendors-variable", severity,
                 WITH("variable", exam->redirect, "value", env_value(exam->redirect) ?: "''",
                      "file", vendor->file));
    }
}

void judge_unread(struct exam *exam)
{
    /* The best first, and of equals the one that takes the least to get. */
    const enum vendor_origin origins[] = {ORIGIN_HIDDEN, ORIGIN_OWN, ORIGIN_LIBRARY, ORIGIN_STRAY};
    struct vendor *best = NULL;
    enum device_rank most = MAX(exam->offered, exam->promised);
    for (size_t i = 0; i < COUNT(origins); i++) {
        FOR_EACH (vendor, exam->vendors) {
            if ((*vendor)->origin == origins[i] && best_device_rank(&(*vendor)->alone) > most) {
                best = *vendor;
                most = best_device_rank(&best->alone);
            }
        }
    }
    if (!best)
        return;
    const enum severity severity = exam_loss(exam, most);
    /* Where no variable hides it, conda's loader does, which is judged later. */
    if (best->origin == ORIGIN_HIDDEN && !exam->redirect)
        return;
    tell_unread(exam, best, severity);
    finding_amend(&exam->result.findings.items[exam->result.findings.count - 1], "unread.works",
                  WITH("library", best->library, "device", first_device(best)));
}

static void tell_nvidia_unused(struct exam *exam)
{
    const struct wsl *wsl = &exam->facts->wsl;
    const enum severity severity =
        exam->offered && exam->request->own.cpu_only ? SEVERITY_NOTE : exam_loss(exam, RANK_GPU);
    const strv values =
        WITH("gpu", exam->facts->gpus.items[0].name, "other",
             exam->offered == RANK_CPU ? "the CPU" : "another GPU", "driver",
             exam->facts->driver.library, "folders", strv_join(exam->folders, " or "));
    const char *absent = wsl->version ? "wsl-no-opencl" : "nvidia-opencl-missing";
    const char *native = wsl->container ? "nvidia.container" : "nvidia.native";
    finding_amend(exam_add(exam, exam->offered ? "gpu-unused" : absent, severity, values),
                  wsl->version ? "nvidia.wsl" : native, values);
}

static void tell_other_gpu(struct exam *exam, bool intel)
{
    struct finding *finding = exam_add(exam, intel ? "wsl-intel-gpu" : "wsl-amd-gpu",
                                       exam->offered ? SEVERITY_NOTE : SEVERITY_ERROR, NO_VALUES);
    finding->detail = exam->offered && !intel;
    if (!intel && !exam->offered)
        finding_amend(finding, "install.cpu", NO_VALUES);
}

void judge_missing(struct exam *exam)
{
    const enum device_rank within_reach = MAX(exam->offered, exam->promised);
    const strv passed = exam->facts->wsl.gpu_vendors;
    struct finding *blocker = findings_find(exam->result.findings, exam->blocker);
    if (blocker) {
        if (blocker->severity == SEVERITY_ERROR && within_reach < RANK_GPU)
            finding_amend(blocker, "blocker.again", NO_VALUES);
    } else if (exam->facts->gpus.count) {
        if (within_reach < RANK_GPU && !findings_find(exam->result.findings, "pocl-cache"))
            tell_nvidia_unused(exam);
    } else if (passed.count && within_reach < RANK_OTHER_GPU) {
        tell_other_gpu(exam, strv_has(passed, "intel"));
    }
    const bool explained = (blocker && blocker->severity == SEVERITY_ERROR) || passed.count ||
                           exam->facts->gpus.count ||
                           findings_find(exam->result.findings, "pocl-cache");
    if (!within_reach && !explained)
        exam_add(exam, "no-driver", SEVERITY_ERROR,
                 WITH("folders", strv_join(exam->folders, " and "), "variable", exam->redirect,
                      "value", exam->redirect ? env_value(exam->redirect) : NULL));
}
