/* What the parts of doctor share. First all is tried; then each part judges one link. */
#pragma once

#include "detect/detect.h"
#include "doctor/doctor.h"
#include "knowledge/words.h"
#include "probe/clash.h"

/* The kinds of device, from worst to best. */
enum device_rank {
    RANK_NONE,
    RANK_CPU,
    RANK_OTHER_GPU, /* Intel's or AMD's */
    RANK_GPU,
};

enum vendor_origin {
    ORIGIN_READ,    /* the loader reads it */
    ORIGIN_HIDDEN,  /* it is in the system's folder, and the loader is sent elsewhere */
    ORIGIN_STRAY,   /* it is in a folder that no loader reads */
    ORIGIN_LIBRARY, /* NVIDIA's own OpenCL, which no file names */
    ORIGIN_OWN,     /* clsetup's install, where it is not registered for the loader */
};

/* One ICD that the machine has, or claims to have. */
struct vendor {
    enum vendor_origin origin;
    const char *file;       /* its .icd; NULL where there is none */
    const char *name;       /* that file, or the variable that names the library */
    const char *unreadable; /* why the file cannot be read, or NULL */
    const char *flaw;       /* what keeps the loader from reading its text, or NULL */
    const char *library;    /* as the file means it */
    const char *path;       /* where that is, or NULL */
    const char *successor;  /* without a path: a library that seems to be the one meant */
    bool own;
    struct trial alone; /* of the path or the successor */
};
typedef VEC(struct vendor *) vendor_list;

struct exam {
    const struct doctor_request *request;
    const struct facts *facts;
    struct root root;
    const char *scratch;
    const struct loader *loader; /* NULL: there is none */
    const char *registry;        /* the folder where an ICD is registered */
    strv folders;                /* those that the loader reads */
    const char *redirect;        /* the variable that chose them, or NULL */
    conda_list condas;
    const struct conda *loader_conda; /* the environment that the loader belongs to, or NULL */
    vendor_list vendors;
    struct trial together;    /* through the loader, with the caller's variables */
    const char *closed_cache; /* a folder of PoCL's cache that the caller cannot write, or NULL */

    enum device_rank offered;  /* by the ICDs that the loader reads, each alone */
    enum device_rank tried;    /* by any that was tried, mended or registered if need be */
    enum device_rank promised; /* by the fixes that were named so far */
    const char *blocker;       /* the id of the finding that says why the GPU is out of reach */
    struct diagnosis result;
};

/* exam.c: recording what was found. A returned finding is valid until the next is added. */
struct finding *exam_add(struct exam *exam, const char *label, enum severity severity, strv values);
/* A sound link, which only a long answer shows. */
struct finding *exam_pass(struct exam *exam, const char *label, strv values);
/* With the words of the knowledge's message of that id. */
struct finding *exam_add_known(struct exam *exam, const char *id, enum severity severity);
/* Puts an effect under its cause. False if no finding has that id. */
bool exam_fold(struct exam *exam, const char *id, const char *effect);
/* How grave it is to do without a device of this kind, which a fix would bring. */
enum severity exam_loss(struct exam *exam, enum device_rank lost);
/* For a fault whose cost is not known: an error only if no driver works at all. */
enum severity exam_doubt(const struct exam *exam);
/* The same for a GPU that is out of reach. `sure` is whether there is one to lose. */
enum severity exam_gpu_loss(const struct exam *exam, bool sure);
/* Whether the machine could do better than its registered ICDs do. */
bool exam_falls_short(const struct exam *exam);
/* A driver that the loader does not read, and that gives at least this; or NULL. */
const struct vendor *exam_spare(const struct exam *exam, enum device_rank least);
/* Whether the loader gets this very library as things stand, with nothing mended. */
bool vendor_is_in_use(const struct vendor *vendor);
/* Of the best device that works. */
enum device_rank best_device_rank(const struct trial *trial);
bool platform_is_pocl(const struct platform *platform);

/* remedy.c: what --fix does about a finding, and the same by hand. */
void remedy_set_aside(struct exam *exam, struct finding *finding, const char *file);
void remedy_write(struct exam *exam, struct finding *finding, const char *file,
                  const char *library);
void remedy_link(struct exam *exam, struct finding *finding, const char *file, const char *target);
void remedy_install(struct exam *exam, struct finding *finding, const char *label);
/* Whether a repair is to change this entry. */
bool remedy_takes(const struct exam *exam, const char *file);
/* A name for a new .icd in `dir`: `name`, unless that is taken. */
const char *remedy_free_name(const struct exam *exam, const char *dir, const char *name);

/* owners.c */
/* "PATH (package NAME)", or only the path. */
const char *owned_path(const struct exam *exam, const char *path);
/* The commands that remove the file's package, and that install it again; or NULL. */
const char *removal_of(const struct exam *exam, const char *path);
const char *reinstall_of(const struct exam *exam, const char *path);
/* The command that installs these, or NULL. */
const char *install_of(const struct exam *exam, strv packages);
strv packages_named(const struct exam *exam, const char *label);

/* libraries.c */
bool is_from_windows(const char *library);
/* A line for each copy of each of the driver's libraries. */
strv copies_of_driver(const struct exam *exam);
/* Adds the finding for a stub, or for a Linux library that hides that of Windows. */
struct finding *judge_wrong_library(struct exam *exam, const char *library, enum severity severity);
/* Looks for such a library where CUDA itself works. */
void judge_companions(struct exam *exam);
/* A Linux driver's kernel compiler that programs get under WSL, or NULL. */
const char *foreign_compiler(const struct exam *exam);
/* A library that NVIDIA's own OpenCL compiles with, and that is not there; or NULL. */
const char *missing_compiler(const struct exam *exam);

/* vendors.c: fills the folders and adds what the loader reads; adds what it does not read. */
void vendors_gather(struct exam *exam);
void vendors_gather_unread(struct exam *exam);
/* A library off the linker's list, in the places where GPU makers install; or NULL. */
const char *find_off_path(const struct exam *exam, const char *name);

/* trials.c */
/* Tries each new vendor alone, and the first time also all together. */
void trials_of_vendors(struct exam *exam, size_t from);
struct member member_of(const struct exam *exam, const struct vendor *vendor);
struct group pair_of(const struct exam *exam, const struct vendor *first,
                     const struct vendor *second);
/* Finds what each group lacks: nothing, if it cannot be tried. There must be a loader. */
void trials_of_groups(const struct exam *exam, group_list groups);

/* The links, in their order. */
void judge_gpu(struct exam *exam);
void judge_loader(struct exam *exam);
void judge_own(struct exam *exam);
void judge_entries(struct exam *exam);
void judge_cache(struct exam *exam);
void judge_devices(struct exam *exam);
void judge_together(struct exam *exam);
void judge_unread(struct exam *exam);
void judge_missing(struct exam *exam);
void judge_conda(struct exam *exam);
void judge_dev_files(struct exam *exam);
void judge_dpkg(struct exam *exam);

/* program.c: the cause, and then the machine's findings. */
finding_list program_findings(const struct exam *exam);

/* cache.c */
const char *closed_cache(const struct root *root);
