/* Whether a generation is whole and can load, found without running it. */
#pragma once

#include "store/store.h"
#include "verify/drift.h"

struct linkage {
    strv found;          /* paths */
    strv missing;        /* names */
    const char *problem; /* what the linker objects to, apart from those */
    const char *silence; /* why nothing is known, or NULL */
};
#define SILENCE_HINT                                                                               \
    "A folder in LD_LIBRARY_PATH may be slow or out of reach, or the machine very busy. Try "      \
    "again."
/* What the dynamic linker would load for `library`, from outside the folder `home`. */
struct linkage linkage_of(const char *library, const char *home);

enum fault {
    FAULT_NONE,
    FAULT_FILES,
    FAULT_LIBRARIES,
    FAULT_OLD_DRIVER,
    FAULT_NO_DRIVER, /* which no new build would cure */
    FAULT_ENTRY,     /* it is sound, but programs do not find it; only state_of() gives this */
    FAULT_UNKNOWN,   /* it could not be looked into */
};

struct health {
    enum fault fault;
    const char *problem; /* NULL without a fault */
    drift_list damage;
    strv libraries;
    strv lost; /* where the missing libraries were, as far as the receipt says */
};
struct health health_of(const struct generation *generation, const struct facts *facts);
