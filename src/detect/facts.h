/* What is known of a machine. Plain data; paths are as that machine sees them. */
#pragma once

#include "probe/cuda.h"

struct distro {
    const char *id;
    const char *version;
    const char *name;
    const char *codename; /* of the Ubuntu or Debian release that a derivative builds on */
    strv like;
};

struct wsl {
    long version; /* 0: not WSL */
    const char *kernel;
    bool custom_kernel;
    bool container;
    bool dxg;         /* Windows passes a GPU */
    strv gpu_vendors; /* whose Windows drivers are there: nvidia, intel, amd */
};

struct driver {
    const char *status; /* ok, missing or failed */
    const char *library;
    const char *cuda_version;
    const char *problem;
    const char *version; /* NULL where it does not tell */
    const char *noise;   /* the first line that it printed */
};

struct toolkit {
    const char *root;
    const char *version;
    bool usable;
    strv missing;
    const char *libdevice;
    const char *stub; /* libcuda.so to link against, if it has one */
};

struct llvm {
    const char *config;
    const char *version;
    bool usable;   /* for the CUDA and the CPU device */
    bool cpu_only; /* whole, but for the NVPTX target */
    strv missing;
    const char *libdir;
    const char *host_cpu; /* what it calls this CPU, or "unknown" */
};

struct cpu {
    const char *arch;
    const char *model;
    const char *level; /* the x86-64 level that it can run */
    long cores;
};

struct disk {
    const char *role; /* work, cache, store or system */
    const char *path;
    long device;
    long free_bytes;
};

struct loader {
    const char *path;
    const char *kind; /* ocl-icd or khronos */
};

struct icd {
    const char *file;
    const char *library; /* as the file names it */
    bool found;
    const char *path; /* of the library, where it is found */
};
typedef VEC(struct icd) icd_list;

/* A program, header or library that some recipe asks for. */
struct tool {
    const char *kind;
    const char *name;
    bool ask_version;
    const char *path; /* NULL: not there */
    const char *version;
};
typedef VEC(struct tool) tool_list;

#define DRIVER_LIBRARY "libcuda.so.1"

/* A shared library by the name that programs load it by, with versions of its symbols. */
struct library {
    const char *name;
    strv versions; /* such as GLIBC_2.34 */
};
typedef VEC(struct library) library_list;
/* NULL if it is not in the list. */
struct library *libraries_find(library_list libraries, const char *name);
/* Adds the library, or only the versions where it is there. */
void libraries_add(library_list *libraries, const char *name, strv versions);

struct facts {
    long schema;
    struct distro distro;
    struct wsl wsl;
    struct driver driver;
    gpu_list gpus;
    VEC(struct toolkit) cuda;
    VEC(struct llvm) llvm;
    struct cpu cpu;
    long memory_bytes;
    VEC(struct disk) disks;
    VEC(struct loader) loaders; /* the one that programs get comes first */
    icd_list icds;
    tool_list tools;
    library_list libraries; /* not a member: those that an archive needs, and that are here */
};

enum {
    FACTS_SCHEMA = 1,
};
extern const struct record facts_record;

/* A newer major version's headers name functions that the driver does not have. */
bool toolkit_too_new(const char *version, const struct driver *driver);
/* What the planner takes for granted. NULL if all of it holds. */
const char *facts_gap(const struct facts *facts);
/* Reads what `detect --json` wrote. */
bool facts_load(const char *path, struct facts *facts, struct error *err);
