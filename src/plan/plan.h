/* From facts, a profile and recipes to choices and steps. Nothing here looks at the machine. */
#pragma once

#include "pkg/packages.h"
#include "plan/fixes.h"
#include "plan/step.h"
#include "recipe/catalog.h"
#include "recipe/vars.h"
#include "store/import.h"
#include "store/store.h"

#define MIRROR_DISTRO "distro"
/* Before a plan's `build_instead`, in a hint. */
#define BUILD_INSTEAD "This builds PoCL for this machine instead:\n  "

struct places {
    const char *prefix, *vendors, *cache;
    const char *works; /* holds a work folder for each build */
    const char *logs;
    const char *proofs; /* the file of the last good verifications */
};

/* How the active generation stands. */
struct installed {
    const struct generation *generation; /* NULL: there is none */
    const char *fault;                   /* why it cannot stay, or NULL */
    bool lost_libraries;                 /* so that its work folder is of no use either */
    bool registered;
    bool unrecorded;   /* the store's record lacks that entry */
    bool needs_checks; /* it is not proven, or the machine has changed since it was */
    bool needs_suite;  /* those checks include PoCL's suite */
    bool neighbours;   /* other ICDs are registered */
    struct shortfall shortfall;
};

struct plan_request {
    const struct catalog *catalog;
    const struct profile *profile; /* NULL: the one that fits */
    struct settings settings;
    const struct import *import; /* the archive to install; NULL for a build */
    strv options;                /* those of the command line that make these choices again */
    strv store_options;          /* and those that lead to these places */
    struct places places;
    struct store store;
    struct installed installed;
    bool verify, offline, rebuild;
    bool no_packages;
    const char *mirror;
    const struct distro *downloads_on; /* NULL: the machine of the facts */
    long jobs;                         /* 0: by cores and memory */
    bool store_needs_root;
    bool has_root;
    strv closed_folders; /* those of repairs and loose entries that only root can change */
    strv loose_entries;  /* the folders of entries that lead to the store, but are unrecorded */
    strv cached;         /* the checksums of the downloads that are in the cache */
    struct stored_file spare; /* a download that the active generation has a good copy of */
    strv configured;          /* the keys of the work folders that are ready to build in */
    strv unavailable;         /* packages that the package manager has said it lacks */
};

struct plan {
    const char *profile, *profile_why;
    struct choices choices;
    strv options;              /* of an install that builds this, for the receipt */
    const char *build_instead; /* for an import: that install, to paste */
    strv warnings;
    const char *licence; /* the address of one that the user must accept first */
    struct package_request packages;
    struct build build;                  /* has no key for a profile that only installs packages */
    const struct generation *generation; /* that the steps work on; NULL if they make one */
    const char *why_new; /* why the active generation does not do; NULL if there is none */
    bool afresh;         /* nothing in the work folder is reused */
    const char *work;
    long jobs;
    strv known_failures;
    step_list steps;
};

/* Fails with ERROR_UNFIT, and the chain of reasons, where nothing fits. */
bool plan_make(const struct facts *facts, const struct plan_request *request, struct plan *plan,
               struct error *err);

/* The same plan, with only the steps that fill the cache. */
bool plan_fetch(const struct facts *facts, const struct plan_request *request, struct plan *plan,
                struct error *err);

/* Plans for a generation that is there, without steps. */
struct plan plan_for_generation(const struct generation *generation, const struct facts *facts,
                                const struct plan_request *request);
struct plan plan_rollback(const struct plan_request *request, const struct generation *target);
/* `manager` is the machine's, and may be NULL. Without `has_folder`, the store itself is gone. */
struct plan plan_uninstall(const struct plan_request *request, const struct manager *manager,
                           bool has_folder);
struct plan plan_repairs(const struct facts *facts, const struct plan_request *request,
                         strv packages, repair_list repairs);
const char *repair_summary(const struct repair *repair);

var_list facts_vars(const struct facts *facts);
/* The recipe that knows this machine's packages, or NULL. */
const struct packages_recipe *plan_distro(const struct catalog *catalog, var_list vars);
/* Its packages for a need's label; none if `distro` is NULL. */
strv plan_packages(const struct packages_recipe *distro, const char *label, var_list vars);

/* The address of NVIDIA's licence, if that build holds libdevice; or NULL. */
const char *plan_libdevice_licence(const struct recipes *recipes, const struct receipt *receipt);
/* The address that a download comes from; NULL for one through apt. */
const char *plan_source_url(const struct source *source, const char *mirror);
/* As many as the cores and the memory allow. */
long plan_jobs(const struct facts *facts, long job_memory_mb);
/* The tests of the build's suite that are known to fail on this machine. */
strv plan_known_failures(const struct build *build, const struct facts *facts);
