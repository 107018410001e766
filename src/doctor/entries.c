/* Each entry that the loader reads, as far as the loading of its library. */
#include "base/fs.h"
#include "doctor/exam.h"
#include "probe/scratch.h"

#include <fcntl.h>
#include <sys/param.h>

void judge_own(struct exam *exam)
{
    const struct own_install *own = &exam->request->own;
    if (own->last_failure && !own->problem)
        exam_add(exam, "install-unproven", SEVERITY_ERROR,
                 WITH("prefix", own->prefix, "failure", own->last_failure))
            ->fix = own->recheck;
    if (!own->problem || (own->blames_driver &&
                          exam_fold(exam, exam->blocker, "clsetup's install cannot use the GPU")))
        return;
    exam->promised = own->cpu_only ? RANK_CPU : RANK_GPU;
    exam_add(exam, own->unsure ? "install-broken.unsure" : "install-broken", SEVERITY_ERROR,
             WITH("prefix", own->prefix, "problem", own->problem))
        ->fix = own->repair;
}

/* A library that only a variable names has no file to set aside. */
static void retire(struct exam *exam, struct finding *finding, const struct vendor *vendor)
{
    if (!vendor->file)
        finding_amend(finding, "entry.unset", WITH("variable", vendor->name));
    remedy_set_aside(exam, finding, vendor->file);
}

static void judge_unreadable(struct exam *exam, const struct vendor *vendor)
{
    const bool closed = str_ends(vendor->unreadable, "Permission denied");
    struct finding *finding =
        exam_add(exam, closed ? "icd-unreadable" : "icd-dead", exam_doubt(exam),
                 WITH("name", vendor->name, "why", vendor->unreadable ?: "it is empty"));
    if (!closed)
        retire(exam, finding, vendor);
}

/* What this user cannot see may work for others, so it is never set aside. */
static bool judge_closed(struct exam *exam, const struct vendor *vendor)
{
    const char *root = exam->root.dir;
    const char *barrier = vendor->file ? fs_barrier(str_fmt("%s%s", root, vendor->file)) : NULL;
    if (!barrier && *vendor->library == '/')
        barrier = fs_barrier(str_fmt("%s%s", root, vendor->library));
    if (!barrier)
        return false;
    exam_add(exam, "icd-unreadable.barrier", exam_doubt(exam),
             WITH("name", vendor->name, "folder", barrier));
    return true;
}

/* Intel's oneAPI has a script that puts its folders on the linker's path. */
static const char *path_script(const struct exam *exam, const char *library)
{
    for (const char *dir = path_dir(library); !str_eq(dir, "/"); dir = path_dir(dir))
        if (root_has(&exam->root, path_join(dir, "setvars.sh")))
            return path_join(dir, "setvars.sh");
    return NULL;
}

/* False if it is not found anywhere. */
static bool advise_path(struct exam *exam, struct finding *finding, const char *name,
                        const char *found)
{
    const char *listed = root_library(&exam->root, name);
    if (listed)
        finding_amend(finding, "library.uncached", WITH("path", listed));
    else if (found)
        finding_amend(
            finding, "library.elsewhere",
            WITH("path", found, "folder", path_dir(found), "script", path_script(exam, found)));
    if (listed || found)
        exam->promised = MAX(exam->promised, RANK_CPU);
    return listed || found;
}

static void judge_absent(struct exam *exam, const struct vendor *vendor)
{
    const enum device_rank rank = best_device_rank(&vendor->alone);
    const bool by_name = !str_has(vendor->library, "/");
    const bool elsewhere =
        by_name && (vendor->path || str_ends(vendor->successor, path_join("/", vendor->library)));
    const char *missing = by_name ? "icd-library-missing.by-name" : "icd-library-missing";
    struct finding *finding = exam_add(exam, elsewhere ? "icd-off-path" : missing,
                                       rank ? exam_loss(exam, rank) : exam_doubt(exam),
                                       WITH("name", vendor->name, "library", vendor->library));
    if (rank && vendor->file) {
        finding_amend(finding, "library.successor", WITH("path", vendor->successor));
        remedy_write(exam, finding, vendor->file, vendor->successor);
    } else if (!elsewhere || !advise_path(exam, finding, vendor->library, vendor->successor)) {
        finding_amend(finding, "library.gone", NO_VALUES);
        retire(exam, finding, vendor);
    }
}

static void judge_dependency(struct exam *exam, const struct vendor *vendor, const char *name)
{
    if (str_starts(name, "libcuda.so") &&
        exam_fold(exam, exam->blocker, str_fmt("%s cannot load without %s", vendor->name, name)))
        return;
    struct finding *finding = exam_add(exam, "icd-dependency-missing", exam_doubt(exam),
                                       WITH("name", vendor->name, "library", vendor->library,
                                            "needed", name, "refusal", vendor->alone.refusal));
    if (advise_path(exam, finding, name, find_off_path(exam, name)))
        return;
    /* Its receipt knows where that library is, which may only be closed to this user. */
    const char *store =
        str_ends(vendor->file, "/" ICD_NAME) ? entry_store(path_dir(vendor->file)) : NULL;
    if (store) {
        finding_amend(finding, "icd-dependency-missing.own", WITH("store", store));
        return;
    }
    finding_amend(finding, "icd-dependency-missing.other", WITH("needed", name));
    retire(exam, finding, vendor);
}

static void judge_refusal(struct exam *exam, const struct vendor *vendor)
{
    const char *refusal = vendor->alone.refusal;
    const strv absent = str_match(refusal, "^(.*): cannot open shared object file: No such");
    if (str_has(refusal, "ELFCLASS32")) {
        exam_pass(exam, "icd.32-bit", WITH("name", vendor->name));
    } else if (absent.count && !str_eq(absent.items[1], *vendor->alone.libraries.items)) {
        judge_dependency(exam, vendor, absent.items[1]);
    } else if (absent.count) {
        judge_absent(exam, vendor);
    } else {
        const bool closed = str_ends(refusal, "Permission denied");
        struct finding *finding =
            exam_add(exam, "icd-unloadable", exam_doubt(exam),
                     WITH("name", vendor->name, "library", vendor->library, "refusal", refusal));
        finding_amend(finding, closed ? "icd-unloadable.closed" : "icd-unloadable.broken",
                      NO_VALUES);
        if (!closed)
            retire(exam, finding, vendor);
    }
}

static void judge_loading(struct exam *exam, const struct vendor *vendor)
{
    const struct trial *alone = &vendor->alone;
    if (vendor->successor || !alone->libraries.count) {
        judge_absent(exam, vendor);
    } else if (alone->refusal) {
        judge_refusal(exam, vendor);
    } else if (!alone->listed) {
        struct finding *finding = exam_add(
            exam, "icd-crashes", vendor->flaw ? SEVERITY_WARNING : SEVERITY_ERROR,
            WITH("name", vendor->name, "library", owned_path(exam, vendor->path ?: vendor->library),
                 "death", alone->death));
        finding->evidence = scratch_said(alone->output);
        retire(exam, finding, vendor);
    } else if (vendor->flaw) {
        const enum device_rank rank = best_device_rank(alone);
        struct finding *finding =
            exam_add(exam, "icd-text", rank ? exam_loss(exam, rank) : exam_doubt(exam),
                     WITH("name", vendor->name, "flaw", vendor->flaw, "library", vendor->library));
        remedy_write(exam, finding, vendor->file, vendor->library);
    } else {
        exam_pass(exam, "icd", WITH("name", vendor->name, "library", vendor->library));
    }
}

void judge_entries(struct exam *exam)
{
    FOR_EACH (dir, exam->folders) {
        const char *host_path = root_host_path(&exam->root, *dir);
        struct error err = {0};
        if (fs_is_dir(host_path) && !fs_names(AT_FDCWD, host_path, &(strv){0}, &err))
            exam_add(exam, "icd-unreadable.folder", exam_doubt(exam),
                     WITH("folder", *dir, "why", err.message));
    }
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        if (vendor->origin != ORIGIN_READ || (vendor->own && exam->request->own.problem) ||
            judge_closed(exam, vendor))
            continue;
        if (!*vendor->library) {
            judge_unreadable(exam, vendor);
        } else if (exam->facts->wsl.version && str_has(vendor->library, "libnvidia-opencl") &&
                   !best_device_rank(&vendor->alone) &&
                   (vendor->alone.listed || !vendor->alone.death)) {
            struct finding *finding =
                exam_add(exam, "nvidia-icd-on-wsl", SEVERITY_WARNING,
                         WITH("name", vendor->name, "library", vendor->library));
            retire(exam, finding, vendor);
        } else {
            judge_loading(exam, vendor);
        }
    }
}
