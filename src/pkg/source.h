/* A file to download, and the same file as part of a Debian source package. */
#pragma once

#include "base/journal.h"
#include "base/record.h"

struct source {
    const char *url;
    const char *file; /* its name in the cache and on a mirror */
    const char *sha256;
    long bytes; /* 0 when the recipe does not say */
    const char *debian_suite;
    const char *debian_package;
    const char *debian_file;
};
extern const struct record source_record;

/* Has apt fetch the source package into `dir`, from the Debian mirror that apt already uses.
 * Needs no root, and leaves apt's own lists alone. */
bool source_fetch_debian(const struct source *source, const char *dir,
                         const struct journal *journal, struct error *err);
