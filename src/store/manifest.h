/* An exported generation: the archive's layout, and what it says of itself. docs/archives.md
 * describes the format. */
#pragma once

#include "store/receipt.h"

enum {
    ARCHIVE_FORMAT = 1,
};

/* In the archive's top folder. */
#define ARCHIVE_MANIFEST "manifest.json"
#define ARCHIVE_NOTICE "NOTICE"
#define ARCHIVE_SUMS "SHA256SUMS"
#define ARCHIVE_GENERATION "generation"
#define ARCHIVE_RECEIPT ARCHIVE_GENERATION "/" RECEIPT_NAME

/* What the files need of a machine. */
struct needs {
    const char *arch;
    const char *cuda; /* the least major version of the driver's CUDA; NULL without a GPU device */
    const char *cpu_model, *cpu_level; /* NULL without a CPU device */
    library_list libraries;            /* all but NVIDIA's driver */
    strv library_folders;              /* where those are sought first */
};
extern const struct record needs_record;

struct manifest {
    long format;
    const char *clsetup;
    bool suite_passed; /* PoCL's suite, on these very files */
    struct needs needs;
};
extern const struct record manifest_record;

/* The text of ARCHIVE_SUMS, from the checksums of these three. The receipt has those of the rest.
 */
const char *manifest_sums(const char *manifest, const char *notice, const char *receipt);
