/* The steps that a plan shows and the executor runs. */
#pragma once

#include "store/build.h"
#include "store/repairs.h"

enum step_kind {
    STEP_PACKAGES,
    STEP_FETCH,
    STEP_UNPACK,
    STEP_PATCH,
    STEP_CONFIGURE,
    STEP_BUILD,
    STEP_STAGE,
    STEP_IMPORT,
    STEP_VERIFY,
    STEP_SUITE,
    STEP_PUBLISH,
    STEP_COEXIST,
    STEP_KEEP,
    STEP_REGISTER,
    STEP_TESTS,
    STEP_ROLLBACK,
    STEP_PRUNE,
    STEP_CLEAN,
    STEP_UNREGISTER,
    STEP_RELEASE,
    STEP_REMOVE,
    STEP_REPAIR,
    STEP_UNDO,
};

struct step {
    enum step_kind kind;
    const char *summary;
    bool root;
    bool locks;    /* it needs the store's lock */
    bool prepares; /* not needed when the work folder is configured already */
    strv details;  /* for the reader: addresses and paths */
    VEC(strv) commands;
    long download_bytes;
    struct source source;  /* fetch, unpack */
    const char *from, *to; /* unpack, import; for a fetch, `from` may be a copy on the disk */
    const char *vendors;  /* unregister: the folder of a loose entry, and not those of the record */
    strv targets;         /* build */
    strv packages;        /* release */
    struct repair repair; /* repair, undo */
};
typedef VEC(struct step) step_list;

const char *step_kind_name(enum step_kind kind);

/* Where and how wide a build runs. */
struct build_site {
    const char *work;
    const char *tarball;
    const char *cache; /* holds the toolkit's archives */
    long jobs;
};

/* Unpack, patch and configure. */
void steps_prepare(const struct build *build, const struct build_site *site, step_list *steps);
void steps_build(const struct build_site *site, const char *summary, strv targets,
                 step_list *steps);
strv step_build_command(const char *work, long jobs, strv targets);
void steps_stage(const struct build *build, const char *work, step_list *steps);
void steps_verify(step_list *steps);
void steps_suite(step_list *steps);
void steps_coexist(step_list *steps);
/* The checks of a generation that is in the store already. */
void steps_recheck(bool coexist, bool suite, step_list *steps);
