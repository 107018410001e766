/* Writing a generation as one archive. */
#pragma once

#include "store/manifest.h"
#include "store/store.h"

/* From its libraries' own headers, and the machine that built it. */
struct needs export_needs(const struct generation *generation);

/* `licence` is the address of NVIDIA's, if the generation holds libdevice. */
bool export_write(const struct generation *generation, const struct manifest *manifest,
                  const char *licence, const char *archive, struct error *err);
