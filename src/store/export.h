/* Writing a generation as one archive. */
#pragma once

#include "store/manifest.h"
#include "store/store.h"

/* From its libraries' own headers, and the machine that built it. */
struct needs export_needs(const struct generation *generation);

struct exported {
    const char *path;
    const char *sha256;
    long bytes;
};

/* Puts the archive at the path in one rename, with the mode of any file that was there, and fills
 * in the rest. `licence` is the address of NVIDIA's, if the generation holds libdevice. */
bool export_write(const struct generation *generation, const struct manifest *manifest,
                  const char *licence, struct exported *exported, struct error *err);
