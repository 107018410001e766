/* Looks at a machine. Changes nothing, and needs no root. */
#pragma once

#include "detect/facts.h"
#include "detect/root.h"

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"
#define WSL_LIBRARIES "/usr/lib/wsl/lib"
#define WSL_DRIVERS "/usr/lib/wsl/drivers"

struct detect_request {
    const char *sysroot; /* NULL: this machine */
    const char *vendors;
    const char *work, *cache, *store; /* whose disks matter */
    tool_list tools;                  /* to look for */
    strv llvm_hints, cuda_hints;      /* places that the user named */
    library_list libraries;           /* to look for, by their names */
    strv library_folders;             /* where, before the linker's own */
};

struct facts detect(const struct detect_request *request);
struct distro detect_own_distro(void);

/* The files of this machine's driver. */
strv detect_driver_files(const struct driver *driver);

icd_list detect_vendors(const struct root *root, const char *vendors);
/* The same, on this machine. */
icd_list detect_registered(const char *vendors);

/* One of the caller's conda environments that has an OpenCL loader of its own. */
struct conda {
    const char *prefix;
    const char *vendors;
    strv libraries; /* of the entries that this loader reads */
};
typedef VEC(struct conda) conda_list;
conda_list detect_conda(const struct root *root);
/* The prefixes of those on this machine that cannot see `library`. */
strv detect_blind_conda(const char *library);
