/* Copying a user's staged files into the store, possibly as root. */
#pragma once

#include "store/receipt.h"

/* Copies the folder `below` in `stage`. Follows no link, keeps no mode but "executable", and
 * refuses special files, links that leave their folder, and what the stage's owner does not own.
 * `to` exists and is empty. Adds what it copied to `files`. */
bool tree_copy(const char *stage, const char *below, const char *to, stored_files *files,
               struct error *err);
