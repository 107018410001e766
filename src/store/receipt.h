/* What a generation is, why, and what it proved. docs/files.md describes the format. */
#pragma once

#include "detect/facts.h"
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

struct receipt {
    long format;
    long generation;
    const char *clsetup;
    const char *created;
    const char *profile;
    struct choices choices;
    bool verified;
    check_list checks;
    strv accepted_failures;
    strv libraries; /* that it loads from outside the generation */
    struct facts facts;
    struct build build;
    stored_files files;
};
extern const struct record receipt_record;

bool receipt_load(const char *generation_dir, struct receipt *receipt, struct error *err);
