/* Reading an archive that `clsetup export` wrote, or that only claims so. Nothing in it is run. */
#pragma once

#include "store/manifest.h"

enum {
    ARCHIVE_LIMIT = 256 << 20, /* bytes */
};

struct import {
    const char *path;
    struct manifest manifest;
    struct receipt receipt; /* with this archive as its origin */
};

/* Unpacks it into a temporary folder, and checks all of it. `sha256` may be NULL. Fails with
 * ERROR_INPUT for an archive that is cut, altered, hostile or of a newer format. */
bool import_open(const char *path, const char *sha256, struct import *import, struct error *err);
/* Unpacks it into the empty folder `dir`, and fails unless the files are still those. */
bool import_unpack(const struct import *import, const char *dir, struct error *err);
