/* Proving that one PoCL library works, through the machine's own loader. */
#pragma once

#include "probe/opencl.h"
#include "store/receipt.h"

struct verification {
    const char *library;
    const char *entry;   /* the registered .icd that leads to it; NULL before there is one */
    strv devices;        /* the kinds that must be there: cuda, cpu */
    const char *scratch; /* a folder of its own, emptied on use */
    const struct journal *journal;
    check_list rates;  /* earlier checks, whose SGEMM rates this one's are compared with */
    bool all_builtins; /* the whole table, and not only what every install runs */
    /* Results. */
    struct platform platform;
    check_list checks;
    bool slow;
    const char *rival; /* the .icd file of one that it does not work beside */
};

/* Lists the devices, then checks the built-in functions, the SGEMM and the run time on each. */
bool verify_native(struct verification *verification, struct error *err);

struct suite_request {
    suite_list suites;
    const char *build_dir;
    long jobs;
    strv known, accepted; /* tests whose failure is only a warning */
    strv *accepted_used;  /* gets those of `accepted` that did fail */
};
/* After verify_native(). */
bool verify_suite(struct verification *verification, const struct suite_request *request,
                  struct error *err);

/* Loads the library with the ICDs of `vendors` that work alone, in two opposite orders. */
bool verify_coexist(struct verification *verification, const char *vendors, struct error *err);

/* The registered ICDs that are not ours and whose library is there, each library once. */
icd_list verify_neighbours(const char *vendors);

/* For the checks' own use. */

/* An environment whose loader sees only the library, with an empty kernel cache. */
bool verification_env(const struct verification *verification, strv *env, struct error *err);
void verification_add(struct verification *verification, struct check check);
/* OpenCL's type of device for one of ours. */
const char *device_type_of(const char *kind);
