/* Each entry that the loader reads, as far as the loading of its library. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/exam.h"
#include "probe/scratch.h"

#include <fcntl.h>
#include <sys/param.h>

void judge_own(struct exam *exam)
{
    const struct own_install *own = &exam->request->own;
    if (own->last_failure && !own->problem) {
        struct finding *finding = exam_add(exam, "install-unproven", SEVERITY_ERROR,
                                           "clsetup's install in %s has failed a check: %s",
                                           own->prefix, own->last_failure);
        finding->advice =
            STRV("That stands until this passes. If it fails again, it names the repair.");
        finding->fix = own->recheck;
    }
    if (!own->problem || (own->blames_driver &&
                          exam_fold(exam, exam->blocker, "clsetup's install cannot use the GPU")))
        return;
    exam->promised = own->cpu_only ? YIELD_CPU : YIELD_GPU;
    exam_add(exam, "install-broken", SEVERITY_ERROR, "clsetup's install in %s %s: %s", own->prefix,
             own->unsure ? "cannot be checked" : "is broken", own->problem)
        ->fix = own->repair;
}

/* A library that only a variable names has no file to set aside. */
static void retire(struct exam *exam, struct finding *finding, const struct vendor *vendor)
{
    if (!vendor->file)
        finding->fix = str_fmt("unset %s", vendor->name);
    remedy_set_aside(exam, finding, vendor->file);
}

static void judge_unreadable(struct exam *exam, const struct vendor *vendor)
{
    const bool closed = str_ends(vendor->unreadable, "Permission denied");
    struct finding *finding =
        exam_add(exam, closed ? "icd-unreadable" : "icd-dead", exam_doubt(exam),
                 closed ? "%s is closed to this user, so the loader skips it."
                        : "%s names no library, so the loader skips it.",
                 vendor->name);
    finding->evidence = STRV(vendor->unreadable ?: "it is empty");
    if (closed)
        finding->fix = as_root(strv_command(STRV("chmod", "a+r", vendor->file)));
    else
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
    struct finding *finding =
        exam_add(exam, "icd-unreadable", exam_doubt(exam),
                 "%s leads into %s, which is closed to this user, so the loader skips it.",
                 vendor->name, barrier);
    finding->advice = STRV("It may work for others. Its owner can open that folder, or install the "
                           "driver where all can read it.");
    return true;
}

/* Intel's oneAPI has a script that puts its folders on the linker's path. */
static const char *path_command(const struct exam *exam, const char *library)
{
    for (const char *dir = path_dir(library); !str_eq(dir, "/"); dir = path_dir(dir))
        if (root_has(&exam->root, path_join(dir, "setvars.sh")))
            return strv_command(STRV("source", path_join(dir, "setvars.sh")));
    return str_fmt("export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
                   str_quote(path_dir(library)));
}

/* False if it is not found anywhere. */
static bool advise_path(struct exam *exam, struct finding *finding, const char *name,
                        const char *found)
{
    const char *listed = root_library(&exam->root, name);
    if (listed) {
        PUSH(finding->evidence, str_fmt("%s is there, but not in the linker's cache", listed));
        finding->fix = as_root("ldconfig");
    } else if (found) {
        PUSH(finding->evidence, str_fmt("%s is there, but not in the linker's folders", found));
        PUSH(finding->advice, "Run the command in each new shell, or add it to ~/.bashrc.");
        finding->fix = path_command(exam, found);
    }
    if (listed || found)
        exam->promised = MAX(exam->promised, YIELD_CPU);
    return listed || found;
}

static void judge_absent(struct exam *exam, const struct vendor *vendor)
{
    const enum yield yield = yield_of(&vendor->alone);
    const bool by_name = !str_has(vendor->library, "/");
    const bool elsewhere =
        by_name && (vendor->path || str_ends(vendor->successor, path_join("/", vendor->library)));
    struct finding *finding = exam_add(exam, elsewhere ? "icd-off-path" : "icd-library-missing",
                                       yield ? exam_loss(exam, yield) : exam_doubt(exam),
                                       "%s names %s, which %s.", vendor->name, vendor->library,
                                       by_name ? "the linker does not find" : "does not exist");
    if (yield && vendor->file) {
        PUSH(finding->evidence, str_fmt("%s is there, and works", vendor->successor));
        remedy_write(exam, finding, vendor->file, vendor->successor);
    } else if (!elsewhere || !advise_path(exam, finding, vendor->library, vendor->successor)) {
        PUSH(finding->advice, "An upgrade or a removal has taken it. If you still need that "
                              "driver, install it again.");
        retire(exam, finding, vendor);
    }
}

static void judge_dependency(struct exam *exam, const struct vendor *vendor, const char *name)
{
    if (str_starts(name, "libcuda.so") &&
        exam_fold(exam, exam->blocker, str_fmt("%s cannot load without %s", vendor->name, name)))
        return;
    struct finding *finding =
        exam_add(exam, "icd-dependency-missing", exam_doubt(exam),
                 "%s cannot load: its library %s needs %s, which the linker does not find.",
                 vendor->name, vendor->library, name);
    finding->evidence = STRV(vendor->alone.refusal);
    if (advise_path(exam, finding, name, find_off_path(exam, name)))
        return;
    /* Its receipt knows where that library is, which may only be closed to this user. */
    const char *store =
        str_ends(vendor->file, "/" ICD_NAME) ? entry_store(path_dir(vendor->file)) : NULL;
    if (store) {
        finding->fix = strv_command(STRV("clsetup", "verify", "--quick", "--prefix", store));
        return;
    }
    PUSH(finding->advice, str_fmt("Install the package that has %s, or build that driver again. "
                                  "If you no longer need it, set it aside.",
                                  name));
    retire(exam, finding, vendor);
}

static void judge_refusal(struct exam *exam, const struct vendor *vendor)
{
    const char *refusal = vendor->alone.refusal;
    const strv absent = str_match(refusal, "^(.*): cannot open shared object file: No such");
    if (str_has(refusal, "ELFCLASS32")) {
        exam_pass(exam, "icd", "%s is for 32-bit programs", vendor->name);
    } else if (absent.count && !str_eq(absent.items[1], *vendor->alone.libraries.items)) {
        judge_dependency(exam, vendor, absent.items[1]);
    } else if (absent.count) {
        judge_absent(exam, vendor);
    } else {
        const bool closed = str_ends(refusal, "Permission denied");
        struct finding *finding = exam_add(exam, "icd-unloadable", exam_doubt(exam),
                                           "%s names %s, which does not load as an OpenCL driver.",
                                           vendor->name, vendor->library);
        finding->evidence = STRV(refusal);
        finding->advice = STRV(closed ? "Let all users read it, and enter the folders above it."
                                      : "Install that driver again, or set it aside.");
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
        struct finding *finding =
            exam_add(exam, "icd-crashes", vendor->flaw ? SEVERITY_WARNING : SEVERITY_ERROR,
                     "%s names %s, which brings down each program that loads it: %s.", vendor->name,
                     owned_path(exam, vendor->path ?: vendor->library), alone->death);
        finding->evidence = scratch_said(alone->output);
        retire(exam, finding, vendor);
    } else if (vendor->flaw) {
        const enum yield yield = yield_of(alone);
        struct finding *finding =
            exam_add(exam, "icd-text", yield ? exam_loss(exam, yield) : exam_doubt(exam),
                     "The loader cannot read %s: %s.", vendor->name, vendor->flaw);
        finding->evidence = STRV(str_fmt("it means %s, which loads", vendor->library));
        remedy_write(exam, finding, vendor->file, vendor->library);
    } else {
        exam_pass(exam, "icd", "%s names %s, which loads", vendor->name, vendor->library);
    }
}

void judge_entries(struct exam *exam)
{
    FOR_EACH (dir, exam->folders) {
        const char *host_path = root_host_path(&exam->root, *dir);
        struct error err = {0};
        if (fs_is_dir(host_path) && !fs_names(AT_FDCWD, host_path, &(strv){0}, &err))
            exam_add(exam, "icd-unreadable", exam_doubt(exam), "The loader finds nothing in %s: %s",
                     *dir, err.message)
                ->fix = as_root(strv_command(STRV("chmod", "a+rx", *dir)));
    }
    FOR_EACH (each, exam->vendors) {
        const struct vendor *vendor = *each;
        if (vendor->origin != ORIGIN_READ || (vendor->own && exam->request->own.problem) ||
            judge_closed(exam, vendor))
            continue;
        if (!*vendor->library) {
            judge_unreadable(exam, vendor);
        } else if (exam->facts->wsl.version && str_has(vendor->library, "libnvidia-opencl") &&
                   !yield_of(&vendor->alone) && (vendor->alone.listed || !vendor->alone.death)) {
            struct finding *finding =
                exam_add(exam, "nvidia-icd-on-wsl", SEVERITY_WARNING,
                         "%s can never load here: NVIDIA ships no OpenCL for WSL.", vendor->name);
            finding->evidence = STRV(str_fmt("it names %s", vendor->library));
            retire(exam, finding, vendor);
        } else {
            judge_loading(exam, vendor);
        }
    }
}
