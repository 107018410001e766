/* Looks at a machine. Changes nothing, and needs no root. */
#pragma once

#include "detect/facts.h"

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"
#define WSL_DRIVERS "/usr/lib/wsl/drivers"

struct detect_request {
    const char *sysroot; /* NULL: this machine */
    const char *vendors;
    const char *work, *cache, *store; /* whose disks matter */
    tool_list tools;                  /* to look for */
    strv llvm_hints, cuda_hints;      /* places that the user named */
};

struct facts detect(const struct detect_request *request);

/* The files of this machine's driver. */
strv detect_driver_files(const struct driver *driver);

/* The entries of a vendors folder on this machine. */
icd_list detect_registered(const char *vendors);

/* The caller's conda environments that have a loader of their own which cannot see `library`. */
strv detect_blind_conda(const char *library);
