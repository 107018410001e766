/* conda's loader reads a folder of its own. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"

/* The best driver that has a file to link to; of equals, clsetup's own. */
static const struct vendor *best_vendor(const struct exam *exam)
{
    const struct vendor *best = NULL;
    int most = 0;
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        const enum device_rank rank = best_device_rank(&vendor->alone);
        const int score = 2 * (int)rank + vendor->own;
        if (rank && score > most && vendor->file && vendor->origin != ORIGIN_STRAY &&
            !vendor->flaw && !vendor->successor) {
            best = vendor;
            most = score;
        }
    }
    return best;
}

void judge_conda(struct exam *exam)
{
    const struct vendor *best = best_vendor(exam);
    FOR_EACH (conda, exam->condas) {
        if (!best || strv_has(conda->libraries, best->library) ||
            (conda->libraries.count && best_device_rank(&best->alone) == RANK_CPU))
            continue;
        const bool active =
            conda == exam->loader_conda || str_eq(conda->prefix, env_value("CONDA_PREFIX"));
        const enum severity if_active = conda->libraries.count ? SEVERITY_WARNING : SEVERITY_ERROR;
        struct finding *finding =
            exam_add(exam, "conda-loader", active ? if_active : SEVERITY_NOTE,
                     WITH("prefix", conda->prefix, "file", best->file, "vendors", conda->vendors));
        remedy_link(exam, finding, remedy_free_name(exam, conda->vendors, path_base(best->file)),
                    best->file);
    }
}
