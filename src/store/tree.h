/* Copying a user's staged files into the store, possibly as root. */
#pragma once

#include "store/receipt.h"

/* Follows no link, keeps no mode but "executable", and refuses special files and links that leave
 * their folder. `to` exists and is empty. Adds what it copied to `files`. */
bool tree_copy(const char *from, const char *to, stored_files *files, struct error *err);
