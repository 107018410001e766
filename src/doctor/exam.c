#include "doctor/exam.h"

#include "knowledge/explain.h"

#include <sys/param.h>

static struct finding *add(struct exam *exam, struct finding finding)
{
    finding_list *findings = &exam->result.findings;
    PUSH(*findings, finding);
    return &findings->items[findings->count - 1];
}

struct finding *exam_add(struct exam *exam, const char *label, enum severity severity, strv values)
{
    return add(exam, finding_worded(label, severity, values));
}

struct finding *exam_pass(struct exam *exam, const char *label, strv values)
{
    struct finding *finding = exam_add(exam, label, SEVERITY_OK, values);
    finding->detail = true;
    return finding;
}

struct finding *exam_add_known(struct exam *exam, const char *id, enum severity severity)
{
    struct finding finding = *explain_word(exam->request->knowledge, id).items;
    finding.severity = severity;
    /* In a log's explanation, that leads here. */
    if (str_starts(finding.fix, "clsetup doctor"))
        finding.fix = NULL;
    return add(exam, finding);
}

bool exam_fold(struct exam *exam, const char *id, const char *effect)
{
    struct finding *cause = findings_find(exam->result.findings, id);
    if (cause)
        strv_add_new(&cause->follows, effect);
    return cause;
}

enum severity exam_loss(struct exam *exam, enum device_rank lost)
{
    exam->promised = MAX(exam->promised, lost);
    if (!exam->offered)
        return SEVERITY_ERROR;
    return lost > exam->offered && exam->offered == RANK_CPU ? SEVERITY_ERROR : SEVERITY_WARNING;
}

enum severity exam_doubt(const struct exam *exam)
{
    return exam->tried ? SEVERITY_WARNING : SEVERITY_ERROR;
}

enum severity exam_gpu_loss(const struct exam *exam, bool sure)
{
    if (!exam->offered)
        return SEVERITY_ERROR;
    if (exam->request->own.cpu_only)
        return SEVERITY_NOTE;
    return sure && exam->offered == RANK_CPU ? SEVERITY_ERROR : SEVERITY_WARNING;
}

bool exam_falls_short(const struct exam *exam)
{
    return exam->offered < (str_eq(exam->facts->driver.status, "ok") ? RANK_GPU : RANK_CPU);
}

const struct vendor *exam_spare(const struct exam *exam, enum device_rank least)
{
    FOR_EACH (vendor, exam->vendors)
        if ((*vendor)->origin != ORIGIN_READ && best_device_rank(&(*vendor)->alone) >= least)
            return *vendor;
    return NULL;
}

bool vendor_is_in_use(const struct vendor *vendor)
{
    return vendor->origin == ORIGIN_READ && !vendor->flaw && !vendor->successor;
}

enum device_rank best_device_rank(const struct trial *trial)
{
    enum device_rank best = RANK_NONE;
    FOR_EACH (platform, trial->platforms) {
        FOR_EACH (device, platform->devices) {
            const enum device_rank gpu =
                strv_has(STRV("intel", "amd"), device->vendor) ? RANK_OTHER_GPU : RANK_GPU;
            if (device->tried && !device->problem)
                best = MAX(best, str_eq(device->type, "gpu") ? gpu : RANK_CPU);
        }
    }
    return best;
}

bool platform_is_pocl(const struct platform *platform)
{
    return str_eq(platform->name, "Portable Computing Language") ||
           str_has(str_lower(platform->version ?: ""), "pocl");
}
