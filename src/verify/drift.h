/* What an install depends on outside its generation, and what of that has changed. */
#pragma once

#include "store/receipt.h"

struct drift {
    const char *fact, *was, *now;
};
typedef VEC(struct drift) drift_list;
extern const struct record drift_record;
/* "driver 572.16 → 580.88" */
const char *drift_text(const struct drift *change);

#define FACT_ICD "icd "
#define FACT_LIBRARY "library "

struct surroundings {
    dependency_list depends_on;
    strv paths; /* where a change to any of those would show */
};

/* `libraries` are those that the install loads; `vendors` is where it is registered. */
struct surroundings surroundings_of(const struct facts *facts, strv libraries, const char *vendors);
/* The part that the facts alone give, which is all that an older receipt has. */
dependency_list dependencies_of_facts(const struct facts *facts);

/* A fact that only one side has is no change, except for an ICD, if `was` lists those. */
drift_list drift_find(dependency_list was, dependency_list now);
