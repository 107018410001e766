#include "base/fs.h"
#include "doctor/exam.h"
#include "probe/choice.h"
#include "probe/scratch.h"

#include <sys/param.h>

static void try_all(struct exam *exam)
{
    vendors_gather(exam);
    trials_of_vendors(exam, 0);
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        if (vendor_is_in_use(vendor))
            exam->offered = MAX(exam->offered, best_device_rank(&vendor->alone));
    }
    /* On a machine that is well, nothing is run that its programs would not run. */
    const size_t known = exam->vendors.count;
    if (exam_falls_short(exam)) {
        vendors_gather_unread(exam);
        trials_of_vendors(exam, known);
    }
    FOR_EACH (vendor, exam->vendors)
        exam->tried = MAX(exam->tried, best_device_rank(&(*vendor)->alone));
}

/* One right kernel does not outweigh what is known against clsetup's install. */
static bool is_discredited(const struct own_install *own, const struct platform *platform)
{
    return (own->last_failure || own->flawed) && platform->library &&
           path_is_under(path_real(platform->library), STRV(own->prefix));
}

static void tell_devices(struct exam *exam)
{
    const platform_list platforms = exam->result.platforms = exam->together.platforms;
    FOR_EACH (platform, platforms) {
        FOR_EACH (device, platform->devices) {
            if (device->problem || is_discredited(&exam->request->own, platform))
                continue;
            exam_add(exam, "device-works", SEVERITY_OK,
                     WITH("device", device_title(platforms, platform, device), "platform",
                          platform->name, "version", platform->version, "library",
                          platform->library ?: "it"));
        }
    }
}

/* The symptom that brought the user here goes under the first cause. */
static void tell_symptom(struct exam *exam)
{
    struct finding *first = exam->result.findings.items;
    if (exam->together.listed && !exam->together.platforms.count && first &&
        first->severity == SEVERITY_ERROR)
        finding_amend(first, "symptom.no-platform", NO_VALUES);
}

bool doctor_examine(const struct doctor_request *request, struct diagnosis *diagnosis,
                    struct error *err)
{
    struct exam exam = {
        .request = request,
        .facts = request->facts,
        .root = root_open(request->sysroot),
        .loader = request->facts->loaders.items,
        .registry = request->vendors ?: SYSTEM_VENDORS,
    };
    if (!scratch_make(&exam.scratch, err))
        return false;
    exam.condas = detect_conda(&exam.root);
    exam.closed_cache = closed_cache(&exam.root);
    try_all(&exam);
    void (*const links[])(struct exam *) = {
        judge_gpu,       judge_loader,   judge_own,    judge_entries, judge_cache,
        judge_devices,   judge_together, judge_unread, judge_missing, judge_conda,
        judge_dev_files, judge_dpkg,     tell_devices,
    };
    for (size_t i = 0; i < COUNT(links) && !interrupt_pending(); i++)
        links[i](&exam);
    exam.result.findings = findings_sorted(exam.result.findings);
    if (!request->program)
        tell_symptom(&exam);
    else if (!interrupt_pending())
        exam.result.findings = program_findings(&exam);
    *diagnosis = exam.result;
    fs_remove(exam.scratch, &(struct error){0});
    return interrupt_check(err);
}

struct finding doctor_driver(const struct doctor_request *request)
{
    struct exam exam = {.request = request, .facts = request->facts, .root = root_open(NULL)};
    judge_gpu(&exam);
    const struct finding *cause = findings_find(exam.result.findings, exam.blocker);
    return cause && !str_eq(cause->id, "driver-fails") ? *cause : (struct finding){0};
}
