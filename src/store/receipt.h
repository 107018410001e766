/* What a generation is, why, and what it proved. docs/files.md describes the format. */
#pragma once

#include "detect/facts.h"
#include "probe/opencl.h"
#include "store/build.h"

enum {
    RECEIPT_FORMAT = 1,
};

struct choice {
    const char *version; /* NULL: none is needed */
    const char *path;    /* NULL: it is not on the machine yet */
    const char *why;
};

struct choices {
    struct choice pocl, llvm, cuda;
};
extern const struct record choice_record;

struct check {
    const char *name;
    const char *status; /* pass, warn, fail or skip */
    const char *detail;
    const char *device;
    double gflops; /* the SGEMM's rate; 0 for other checks */
};
typedef VEC(struct check) check_list;
extern const struct record check_record;

struct stored_file {
    const char *path;
    const char *sha256; /* NULL for a link */
    const char *link;
};
typedef VEC(struct stored_file) stored_files;

/* One thing outside a generation that it depends on, as it was at some time. */
struct dependency {
    const char *fact, *value;
};
typedef VEC(struct dependency) dependency_list;
extern const struct record dependency_record;
/* Whether each that was read from a file has both members. */
bool dependencies_complete(dependency_list dependencies);

/* The archive that a generation was imported from. */
struct origin {
    const char *from;   /* a path or a URL; NULL for a generation that was built here */
    const char *sha256; /* the archive's */
    const char *built;  /* when */
    bool suite_passed;  /* PoCL's suite, on these files, before they were exported */
};
extern const struct record origin_record;

struct receipt {
    long format;
    long generation;
    long previous; /* the one that was active before it, or 0 */
    const char *clsetup;
    const char *created;
    const char *profile;
    strv options; /* those of `install` that would make it again */
    struct choices choices;
    bool verified;
    struct platform platform;
    check_list checks;
    strv accepted_failures;
    strv libraries; /* that it loads from outside the generation */
    dependency_list depends_on;
    struct facts facts; /* of the machine that built it */
    struct build build;
    stored_files files;
    struct origin origin;
    bool exposes; /* not a member: the file holds a secret, as the first release wrote them */
};
extern const struct record receipt_record;

/* The two files of a generation that the store writes itself. */
#define RECEIPT_NAME "receipt.json"
#define GENERATION_ICD "pocl.icd"

/* Fails with ERROR_INPUT for a newer format, and with ERROR_FAILED for a damaged file. */
bool receipt_load(const char *generation_dir, struct receipt *receipt, struct error *err);
/* Any user can read it, so it gets no secret. */
bool receipt_save(const char *generation_dir, const struct receipt *receipt, struct error *err);
/* Takes the secrets out of the file, and changes nothing else. */
bool receipt_scrub(const char *generation_dir, struct error *err);
