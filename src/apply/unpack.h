#pragma once

#include "base/error.h"

/* Unpacks what is under the archive's top folder into `dir`. Refuses an entry that would lie or
 * point outside it, special files, and an archive that unpacks to an enormous size. */
bool unpack_archive(const char *archive, const char *dir, struct error *err);
