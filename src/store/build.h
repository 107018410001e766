/* One build of PoCL with every choice made: enough to repeat it without its recipe. */
#pragma once

#include "pkg/source.h"

/* Stands for the work folder in a build's arguments, so that any user can repeat it. */
#define WORK_MARK "${work}"

#define SERIES_SOURCE "source"

struct build_file {
    const char *name;
    const char *text; /* not in a receipt: its generation has the file */
};
typedef VEC(struct build_file) build_files;

struct build_copy {
    const char *from, *to;
};

struct suite {
    const char *device;
    bool full;
    const char *label, *include, *exclude; /* regular expressions for ctest, or NULL */
    strv env, targets;
    long timeout_s;
};
typedef VEC(struct suite) suite_list;

/* With its conditions, because an image may be verified on another machine than it is built on. */
struct known_failure {
    strv when;
    strv tests;
};

struct build {
    const char *key; /* names the work folder */
    strv devices;
    struct source source;
    VEC(struct source) toolkit; /* archives */
    build_files series;         /* its patches, and new files below SERIES_SOURCE */
    build_files patches, files;
    const char *generator;
    strv defines, targets, components;
    const char *prefix, *library;
    VEC(struct build_copy) copies;
    strv keep;
    suite_list suites;
    VEC(struct known_failure) known_failures;
    long job_memory_mb;
};
extern const struct record build_record;

/* The suite of each device; with `full`, the longer one where there are two. */
suite_list build_suites(const struct build *build, bool full);
strv suite_targets(suite_list suites);

/* The series, patches and files, under `dir`. */
bool build_write_files(const struct build *build, const char *dir, struct error *err);
bool build_read_files(struct build *build, const char *dir, struct error *err);
