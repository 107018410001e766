/* The first links: WSL, the GPU's device file, and NVIDIA's driver. */
#include "base/env.h"
#include "base/fs.h"
#include "base/version.h"
#include "doctor/exam.h"

enum {
    MOST_GPUS = 8,
};

static bool has_nvidia_card(const struct root *root)
{
    const strv vendors = root_glob(root, "/sys/bus/pci/devices/*/vendor");
    FOR_EACH (vendor, vendors)
        if (str_starts(root_text(root, *vendor), "0x10de") &&
            str_starts(root_text(root, path_join(path_dir(*vendor), "class")), "0x03"))
            return true;
    return root_first(root, "/", STRV("dev/nvidia[0-9]*", "proc/driver/nvidia/version"));
}

static struct finding *judge_wsl(struct exam *exam)
{
    const struct wsl *wsl = &exam->facts->wsl;
    const enum severity severity = exam_gpu_loss(exam, false);
    struct finding *finding = NULL;
    if (wsl->version == 1) {
        finding = exam_add(exam, "wsl1", severity,
                           WITH("distro", env_value("WSL_DISTRO_NAME") ?: "DISTRO"));
    } else if (wsl->version == 2 && !wsl->dxg && wsl->container) {
        finding = exam_add(exam, "container-no-gpu", severity, NO_VALUES);
    } else if (wsl->version == 2 && !wsl->dxg) {
        const strv section = str_match_line(
            str_lower(root_text(&exam->root, "/etc/wsl.conf") ?: ""), "^ *\\[gpu\\]");
        finding = exam_add(exam, "windows-no-gpu", severity,
                           WITH("section", section.count ? "[gpu]" : NULL));
    }
    if (finding)
        PUSH(finding->evidence, str_fmt("the kernel is %s%s", wsl->kernel,
                                        wsl->custom_kernel ? ", a custom one" : ""));
    return finding;
}

static struct finding *judge_dead_link(struct exam *exam)
{
    const struct root *root = &exam->root;
    const bool wsl = exam->facts->wsl.version;
    const strv dirs = wsl ? STRV(WSL_LIBRARIES) : root->library_dirs;
    FOR_EACH (dir, dirs) {
        const char *host_dir = root_host_path(root, *dir);
        const char *target = host_dir ? fs_readlink(path_join(host_dir, "libcuda.so.1")) : NULL;
        if (!target || root_has(root, path_join(*dir, "libcuda.so.1")))
            continue;
        struct finding *finding =
            exam_add(exam, "driver-link-dead",
                     wsl || has_nvidia_card(root) ? exam_gpu_loss(exam, true) : SEVERITY_NOTE,
                     WITH("link", path_join(*dir, "libcuda.so.1"), "target", target, "library",
                          root_first(root, *dir, STRV("libcuda.so.[0-9]*"))));
        finding_amend(finding, wsl ? "driver-link-dead.wsl" : "driver-link-dead.native", NO_VALUES);
        return finding;
    }
    return NULL;
}

static struct finding *judge_absence(struct exam *exam)
{
    const struct wsl *wsl = &exam->facts->wsl;
    const enum severity severity = exam->offered ? SEVERITY_NOTE : SEVERITY_ERROR;
    struct finding *finding = judge_dead_link(exam);
    if (finding)
        return finding;
    if (wsl->version && !wsl->gpu_vendors.count && exam->offered < RANK_OTHER_GPU)
        return exam_add(exam, "windows-no-nvidia", severity, NO_VALUES);
    if (wsl->version || exam->offered > RANK_CPU || !has_nvidia_card(&exam->root))
        return NULL;
    finding = exam_add(exam, "nvidia-driver-missing", severity, NO_VALUES);
    finding_amend(finding,
                  wsl->container ? "nvidia-driver-missing.container"
                                 : "nvidia-driver-missing.native",
                  NO_VALUES);
    return finding;
}

static struct cuda_answer ask_with(const struct exam *exam, const char *visible)
{
    return cuda_ask(root_host_path(&exam->root, exam->facts->driver.library),
                    STRV(str_fmt("CUDA_VISIBLE_DEVICES=%s", visible)));
}

static struct finding *judge_subsets(struct exam *exam, long status)
{
    const char *visible = env_get(env_current(), "CUDA_VISIBLE_DEVICES");
    if (visible && status != CUDA_OUT_OF_MEMORY && !ask_with(exam, "0").problem)
        return exam_add(exam, "gpus-hidden", exam_gpu_loss(exam, true),
                        WITH("value", str_quote(visible)));
    if (status != CUDA_OUT_OF_MEMORY)
        return NULL;
    strv subset = {0};
    for (int gpu = 0; gpu < MOST_GPUS; gpu++) {
        const strv wider = strv_concat(subset, STRV(str_fmt("%d", gpu)));
        if (ask_with(exam, strv_join(wider, ",")).gpus.count == wider.count)
            subset = wider;
    }
    struct finding *finding = exam_add_known(exam, "gpus-out-of-memory", exam_gpu_loss(exam, true));
    finding_amend(finding, "gpus-out-of-memory.subset",
                  WITH("gpus", strv_join(subset, " and "), "list", strv_join(subset, ",")));
    return finding;
}

/* The kernel's driver and the libraries, as values, where they differ. */
static strv versions_apart(const struct exam *exam)
{
    const strv loaded = str_match(root_text(&exam->root, "/proc/driver/nvidia/version"),
                                  "Kernel Module[^\n]* ([0-9]+\\.[0-9.]+) ");
    const strv installed = str_match(root_resolve(&exam->root, exam->facts->driver.library),
                                     "libcuda\\.so\\.([0-9]+\\.[0-9.]+)$");
    if (!loaded.count || !installed.count || str_eq(loaded.items[1], installed.items[1]))
        return NO_VALUES;
    return WITH("loaded", loaded.items[1], "installed", installed.items[1]);
}

/* CUDA has no better word than "unknown" for any trouble with the module nvidia_uvm. */
static struct finding *judge_memory_module(struct exam *exam)
{
    const struct root *root = &exam->root;
    const char *suspensions = str_trim(root_text(root, "/sys/power/suspend_stats/success") ?: "0");
    if (!root_has(root, "/proc/driver/nvidia/version"))
        return NULL;
    if (!root_has(root, "/dev/nvidia-uvm"))
        return exam_add(exam, "driver-not-ready", exam_gpu_loss(exam, true), NO_VALUES);
    if (str_eq(suspensions, "0"))
        return NULL;
    return exam_add(exam, "driver-after-suspend", exam_gpu_loss(exam, true),
                    WITH("count", suspensions));
}

static struct finding *judge_native(struct exam *exam, long status)
{
    const strv apart = versions_apart(exam);
    struct finding *finding = NULL;
    if (apart.count || status == CUDA_MISMATCH || status == CUDA_NO_FORWARD_COMPATIBILITY) {
        finding = exam_add_known(exam, "driver-mismatch", exam_gpu_loss(exam, true));
        finding_amend(finding, "driver-mismatch.reboot", apart);
        return finding;
    }
    finding = status == CUDA_UNKNOWN ? judge_memory_module(exam) : NULL;
    if (finding)
        return finding;
    /* Packages pull the driver's libraries onto machines that have no such GPU. */
    const bool card = has_nvidia_card(&exam->root);
    finding =
        exam_add(exam, card ? "driver-fails" : "driver-fails.no-card",
                 card || !exam->offered ? exam_gpu_loss(exam, true) : SEVERITY_NOTE, NO_VALUES);
    finding_amend(finding, "driver-fails.native", NO_VALUES);
    return finding;
}

static struct finding *judge_failure(struct exam *exam)
{
    const struct wsl *wsl = &exam->facts->wsl;
    const struct driver *driver = &exam->facts->driver;
    const long status = cuda_status_in(driver->problem);
    const bool foreign = !is_from_windows(driver->library) &&
                         (!wsl->container || root_has(&exam->root, WSL_LIBRARIES "/libcuda.so.1"));
    if (status == CUDA_STUB)
        return judge_wrong_library(exam, driver->library,
                                   wsl->version || has_nvidia_card(&exam->root)
                                       ? exam_gpu_loss(exam, true)
                                       : SEVERITY_NOTE);
    struct finding *finding = judge_subsets(exam, status);
    if (finding || !wsl->version)
        return finding ?: judge_native(exam, status);
    if (wsl->container && status == CUDA_NOT_FOUND) {
        finding = exam_add_known(exam, "container-toolkit-old", exam_gpu_loss(exam, true));
        finding_amend(finding, "container-toolkit-old.upgrade", NO_VALUES);
        return finding;
    }
    return foreign ? judge_wrong_library(exam, driver->library, exam_gpu_loss(exam, true))
                   : exam_add(exam, "driver-fails.wsl", exam_gpu_loss(exam, true), NO_VALUES);
}

/* nvcc tells the first number and nvidia-smi the second. */
static void judge_toolkit(struct exam *exam)
{
    const char *ceiling = exam->facts->driver.cuda_version;
    const struct toolkit *toolkit = exam->facts->cuda.items;
    if (!toolkit || !ceiling || !version_compare(toolkit->version, ceiling))
        return;
    const strv values =
        WITH("toolkit", toolkit->version, "ceiling", ceiling, "folder", toolkit->root);
    if (toolkit_too_new(toolkit->version, &exam->facts->driver))
        exam_add(exam, "toolkit-too-new", SEVERITY_NOTE, values);
    else if (version_test(toolkit->version, ">", ceiling))
        exam_add(exam, "toolkit-ahead", SEVERITY_NOTE, values);
    else
        exam_add(exam, "toolkit-version", SEVERITY_OK, values);
}

static struct finding *judge_working(struct exam *exam)
{
    const struct driver *driver = &exam->facts->driver;
    strv names = {0};
    FOR_EACH (gpu, exam->facts->gpus)
        PUSH(names, gpu->name);
    const strv copies = copies_of_driver(exam);
    exam_pass(exam, "driver", WITH("version", driver->version, "gpus", strv_join(names, ", ")))
        ->evidence = copies;
    judge_toolkit(exam);
    judge_companions(exam);
    if (root_library(&exam->root, "libcuda.so.1"))
        return NULL;
    return exam_add(exam, "driver-off-path", exam_gpu_loss(exam, true),
                    WITH("library", driver->library));
}

void judge_gpu(struct exam *exam)
{
    const struct wsl *wsl = &exam->facts->wsl;
    const struct driver *driver = &exam->facts->driver;
    const bool works = str_eq(driver->status, "ok");
    if (wsl->version == 2 && wsl->dxg)
        exam_pass(exam, "wsl", WITH("kernel", wsl->kernel));
    struct finding *finding = works ? judge_working(exam) : judge_wsl(exam);
    if (!finding && !works)
        finding = driver->library ? judge_failure(exam) : judge_absence(exam);
    if (!finding)
        return;
    if (driver->problem)
        finding->evidence =
            strv_concat(strv_concat(STRV(str_fmt("%s: %s", driver->library, driver->problem)),
                                    finding->evidence),
                        copies_of_driver(exam));
    exam->blocker = finding->id;
}
