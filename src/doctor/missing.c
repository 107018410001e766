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

/* Whether it still does its best beside the drivers that are registered. */
static bool gets_along(const struct exam *exam, struct vendor *newcomer)
{
    trial_list trials = {0};
    FOR_EACH (vendor, exam->vendors) {
        if (!exam->loader || (*vendor)->origin != ORIGIN_READ || !(*vendor)->alone.listed)
            continue;
        for (int order = 0; order < 2; order++) {
            vendor_list pair = {0};
            PUSH(pair, order ? newcomer : *vendor);
            PUSH(pair, order ? *vendor : newcomer);
            PUSH(trials, trial_of_some(exam, pair, trial_env(exam, false)));
        }
    }
    trials_run(trials);
    bool well = true;
    FOR_EACH (trial, trials)
        well = well && !(*trial)->death && yield_of(*trial) >= yield_of(&newcomer->alone);
    return well;
}

static void tell_stray(struct exam *exam, struct vendor *vendor, enum severity severity)
{
    const bool clashes = !gets_along(exam, vendor);
    struct finding *finding =
        exam_add(exam, "icd-stray", severity, "%s is in a folder that the loader does not read.",
                 vendor->file);
    const char *home = env_value("HOME");
    const char *select =
        str_fmt("export OCL_ICD_VENDORS=%s", str_quote(str_fmt("%s/", path_dir(vendor->file))));
    if (clashes) {
        finding->advice = STRV("It clashes with a driver that is registered, so do not register "
                               "it. The command shows programs this one alone.");
        finding->fix = select;
    } else if (geteuid() != 0 && !exam->request->vendors && home &&
               path_is_under(vendor->path, STRV(home))) {
        finding->advice = STRV("It is in your home. Registered for all users, it would run in "
                               "root's programs too. The command selects it for you alone.");
        finding->fix = select;
    } else {
        remedy_write(exam, finding, remedy_free_name(exam, exam->registry, path_base(vendor->file)),
                     vendor->library);
    }
}

static void tell_unread(struct exam *exam, struct vendor *vendor, enum severity severity)
{
    if (vendor->origin == ORIGIN_STRAY) {
        tell_stray(exam, vendor, severity);
    } else if (vendor->origin == ORIGIN_OWN) {
        exam_add(exam, "install-unregistered", severity,
                 "clsetup's install in %s works, but the loader does not read the folder that it "
                 "is registered in.",
                 exam->request->own.prefix)
            ->fix = exam->request->own.use;
    } else if (vendor->origin == ORIGIN_LIBRARY) {
        remedy_write(exam,
                     exam_add(exam, "nvidia-icd-missing", severity,
                              "NVIDIA's own OpenCL is here, but no nvidia.icd names it. Nothing "
                              "needs to be built."),
                     remedy_free_name(exam, exam->registry, "nvidia.icd"), vendor->library);
    } else {
        exam_add(exam, "vendors-variable", severity, "%s=%s sends the loader away from %s.",
                 exam->redirect, env_value(exam->redirect) ?: "''", vendor->file)
            ->fix = str_fmt("unset %s", exam->redirect);
    }
}

void judge_unread(struct exam *exam)
{
    /* The best first, and of equals the one that takes the least to get. */
    const enum origin origins[] = {ORIGIN_HIDDEN, ORIGIN_OWN, ORIGIN_LIBRARY, ORIGIN_STRAY};
    struct vendor *best = NULL;
    enum yield most = MAX(exam->offered, exam->promised);
    for (size_t i = 0; i < COUNT(origins); i++) {
        FOR_EACH (vendor, exam->vendors) {
            if ((*vendor)->origin == origins[i] && yield_of(&(*vendor)->alone) > most) {
                best = *vendor;
                most = yield_of(&best->alone);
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
    PUSH(exam->result.findings.items[exam->result.findings.count - 1].evidence,
         str_fmt("alone, %s runs a kernel on %s", best->library, first_device(best)));
}

static void tell_nvidia_unused(struct exam *exam)
{
    const bool wsl = exam->facts->wsl.version;
    const char *gpu = exam->facts->gpus.items[0].name;
    const char *why = wsl ? "NVIDIA ships no OpenCL for WSL, so clsetup builds one on top of CUDA."
                          : "NVIDIA's own OpenCL, libnvidia-opencl.so.1, is missing or fails.";
    const enum severity severity =
        exam->offered && exam->request->own.cpu_only ? SEVERITY_NOTE : exam_loss(exam, YIELD_GPU);
    struct finding *finding =
        exam->offered
            ? exam_add(exam, "gpu-unused", severity, "%s is unused: OpenCL programs run %s. %s",
                       gpu, exam->offered == YIELD_CPU ? "on the CPU" : "on another GPU", why)
            : exam_add(exam, wsl ? "wsl-no-opencl" : "nvidia-opencl-missing", severity,
                       "CUDA works on %s, but OpenCL has no driver for it. %s", gpu, why);
    finding->evidence = STRV(str_fmt("%s lists the GPU", exam->facts->driver.library),
                             str_fmt("no driver in %s does", strv_join(exam->folders, " or ")));
    finding->evidence.count -= !exam->folders.count;
    finding->fix = wsl ? "clsetup install" : "clsetup install --profile linux-nvidia";
    if (!wsl)
        finding->advice =
            STRV(exam->facts->wsl.container
                     ? "Start the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility."
                     : "Install the OpenCL part of your distro's NVIDIA driver.",
                 "Only if that cannot be had, the command builds PoCL in its place.");
}

static void tell_other_gpu(struct exam *exam, bool intel)
{
    const enum severity severity = exam->offered ? SEVERITY_NOTE : SEVERITY_ERROR;
    struct finding *finding =
        intel ? exam_add(exam, "wsl-intel-gpu", severity,
                         "Windows passes an Intel GPU, and Intel's OpenCL does not drive it yet.")
              : exam_add(exam, "wsl-amd-gpu", severity,
                         "Windows passes an AMD GPU, and no OpenCL driver here has a device for "
                         "it. PoCL's CUDA driver cannot help: it needs an NVIDIA GPU. The cpu "
                         "profile computes on the CPU.");
    finding->evidence = STRV("its driver is in " WSL_DRIVERS);
    finding->detail = exam->offered && !intel;
    if (intel || !exam->offered)
        finding->fix =
            intel ? "clsetup install --profile wsl-intel" : "clsetup install --profile cpu";
}

void judge_missing(struct exam *exam)
{
    const enum yield within_reach = MAX(exam->offered, exam->promised);
    const strv passed = exam->facts->wsl.gpu_vendors;
    struct finding *blocker = findings_find(exam->result.findings, exam->blocker);
    if (blocker) {
        if (blocker->severity == SEVERITY_ERROR && within_reach < YIELD_GPU)
            PUSH(blocker->advice, "Then run doctor again: it says whether OpenCL needs more.");
    } else if (exam->facts->gpus.count) {
        if (within_reach < YIELD_GPU && !findings_find(exam->result.findings, "pocl-cache"))
            tell_nvidia_unused(exam);
    } else if (passed.count && within_reach < YIELD_OTHER_GPU) {
        tell_other_gpu(exam, strv_has(passed, "intel"));
    }
    const bool explained = (blocker && blocker->severity == SEVERITY_ERROR) || passed.count ||
                           exam->facts->gpus.count ||
                           findings_find(exam->result.findings, "pocl-cache");
    if (within_reach || explained)
        return;
    struct finding *finding =
        exam_add(exam, "no-driver", SEVERITY_ERROR, "No OpenCL driver here has a device.");
    FOR_EACH (dir, exam->folders)
        PUSH(finding->evidence, str_fmt("the loader reads %s", *dir));
    if (exam->redirect)
        PUSH(finding->evidence, str_fmt("%s=%s", exam->redirect, env_value(exam->redirect)));
    finding->advice = STRV("For an Intel or AMD GPU, install its maker's OpenCL from your distro. "
                           "The command builds one that computes on the CPU.");
    finding->fix = "clsetup install --profile cpu";
}
