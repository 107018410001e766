/* The generations under a prefix. Renaming PREFIX/current is the only commit. */
#pragma once

#include "store/receipt.h"

#define SYSTEM_PREFIX "/opt/clsetup"
#define ICD_NAME "clsetup-pocl.icd"

const char *store_generation_dir(const char *prefix, long generation);
/* 0 when none is active. */
long store_current(const char *prefix);
/* Fails if the prefix holds something that an install would overwrite. Changes nothing. */
bool store_check(const char *prefix, struct error *err);

/* Makes the store and takes its lock. The functions below need that. */
bool store_open(const char *prefix, struct error *err);
/* Copies `stage` to a new generation, and completes and writes its receipt. */
bool store_publish(const char *prefix, const char *stage, struct receipt *receipt,
                   struct error *err);
/* Removes a generation that is not the active one. */
bool store_discard(const char *prefix, long generation, struct error *err);
/* Links the .icd into `vendors`, and makes the generation the active one. */
bool store_activate(const char *prefix, const char *vendors, long generation, struct error *err);
