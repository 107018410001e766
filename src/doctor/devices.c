/* The platforms and devices of each ICD that loads, when it is alone. */
#include "base/fs.h"
#include "doctor/exam.h"
#include "knowledge/explain.h"
#include "probe/scratch.h"

#include <sys/param.h>
#include <unistd.h>

static const char *known_cause(const struct exam *exam, strv lines)
{
    const finding_list known = explain_output(exam->request->knowledge, lines);
    /* The kernel that was tried is right, whatever a message says of kernels. */
    const strv of_kernels =
        STRV("kernel-*", "builtin-missing", "invalid-ptx", "opencl-c-version", "no-device");
    FOR_EACH (finding, known)
        if (!strv_glob(of_kernels, finding->id))
            return finding->id;
    return NULL;
}

/* Where nothing that it printed is known. */
static void blame_driver(const struct exam *exam, const struct vendor *vendor, bool gpu,
                         struct finding *finding)
{
    const char *library = vendor->path ?: vendor->library;
    const char *compiler = gpu ? foreign_compiler(exam) : NULL;
    finding_amend(finding, compiler ? "device-fails.compiler" : "device-fails.driver",
                  WITH("compiler", compiler, "library", owned_path(exam, library)));
    if (platform_is_pocl(vendor->alone.platforms.items))
        finding_amend(finding, gpu ? "install.gpu" : "install.cpu", NO_VALUES);
    else
        finding->fix = reinstall_of(exam, library);
}

static struct finding *add_cause(struct exam *exam, const struct vendor *vendor,
                                 const struct device *device, enum severity severity)
{
    const char *part = str_has(vendor->library, "libnvidia-opencl") ? missing_compiler(exam) : NULL;
    if (part)
        return exam_add(exam, "driver-part-missing", severity,
                        WITH("name", vendor->name, "library", part));
    const char *cause = known_cause(exam, strv_concat(STRV(device->problem), vendor->alone.output));
    const strv values = WITH("device", device->name, "name", vendor->name);
    if (!cause) {
        struct finding *finding = exam_add(exam, "device-fails", severity, values);
        blame_driver(exam, vendor, str_eq(device->type, "gpu"), finding);
        return finding;
    }
    struct finding *finding = exam_add_known(exam, cause, severity);
    finding->message = str_fmt("%s %s", finding_worded("device-fails", severity, values).message,
                               finding->message);
    return finding;
}

static void judge_device(struct exam *exam, const struct vendor *vendor,
                         const struct device *device)
{
    const enum device_rank lost = str_eq(device->type, "gpu") ? RANK_GPU : RANK_CPU;
    const bool useless = vendor->file && !vendor->own && !best_device_rank(&vendor->alone);
    const struct vendor *spare = useless ? exam_spare(exam, lost) : NULL;
    const enum device_rank promised = exam->promised;
    struct finding *finding = add_cause(exam, vendor, device, exam_loss(exam, lost));
    finding->device = device->name;
    finding->evidence = STRV(device->problem);
    const strv output = scratch_said(vendor->alone.output);
    FOR_EACH (line, output)
        if (!str_has(device->problem, *line))
            PUSH(finding->evidence, *line);
    if (vendor->own) {
        finding->fix = exam->request->own.rebuild;
    } else if (useless && (exam->offered >= lost || spare)) {
        /* The install that would help is there; this one is only in the way. */
        finding->advice = (strv){0};
        finding_amend(
            finding, exam->offered >= lost ? "device-fails.in-the-way" : "device-fails.replaceable",
            WITH("other", spare ? spare->name : NULL));
        remedy_set_aside(exam, finding, vendor->file);
        exam->promised = promised;
    } else if (str_eq(finding->fix, "clsetup install") && !exam->facts->wsl.version) {
        finding_amend(finding, "install.native-gpu", NO_VALUES);
    }
}

/* Linux gives Intel's and AMD's GPUs to these groups. Empty if the caller can open them. */
static strv closed_nodes(const struct root *root)
{
    const strv nodes =
        strv_concat(root_glob(root, "/dev/dri/renderD*"), root_glob(root, "/dev/kfd"));
    strv closed = {0};
    FOR_EACH (node, nodes)
        if (root_has(root, *node) && access(root_host_path(root, *node), R_OK | W_OK) != 0)
            PUSH(closed, str_fmt("this user cannot open %s", *node));
    return closed;
}

static void judge_empty(struct exam *exam, const struct vendor *vendor)
{
    const struct platform *platform = vendor->alone.platforms.items;
    const bool pocl = platform && platform_is_pocl(platform);
    const bool nvidia = str_has(vendor->library, "libnvidia-opencl");
    const char *effect = str_fmt("%s gives %s", vendor->name,
                                 platform ? "a platform with no device" : "no platform");
    if ((nvidia && exam->facts->wsl.version) || (pocl && exam_fold(exam, "pocl-cache", effect)) ||
        ((pocl || nvidia || exam->facts->wsl.version) && exam_fold(exam, exam->blocker, effect)))
        return;
    const strv closed = pocl || nvidia ? (strv){0} : closed_nodes(&exam->root);
    if (closed.count && exam->offered < RANK_OTHER_GPU) {
        if (exam_fold(exam, "render-group", effect))
            return;
        exam->promised = MAX(exam->promised, RANK_OTHER_GPU);
        exam_add(exam, "render-group", exam_doubt(exam), WITH("effect", effect))->evidence = closed;
        return;
    }
    /* Distros install drivers for GPUs that a machine may not have. */
    struct finding *finding =
        exam_add(exam, "platform-empty", SEVERITY_NOTE, WITH("effect", effect));
    finding->evidence = scratch_said(vendor->alone.output);
    finding->detail = !exam_falls_short(exam);
}

void judge_devices(struct exam *exam)
{
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        if (!vendor_is_in_use(vendor) || !vendor->alone.listed ||
            (vendor->own && exam->request->own.problem))
            continue;
        strv problems = {0};
        size_t devices = 0;
        FOR_EACH (platform, vendor->alone.platforms) {
            devices += platform->devices.count;
            FOR_EACH (device, platform->devices) {
                if (device->problem && !strv_has(problems, device->problem))
                    judge_device(exam, vendor, device);
                PUSH(problems, device->problem);
            }
        }
        if (!devices)
            judge_empty(exam, vendor);
    }
}
