/* Copying a user's staged files into the store, possibly as root. */
#pragma once

#include "store/receipt.h"

/* The files of a generation to be, in the folder `below` of a user's folder `dir`. */
struct stage {
    const char *dir, *below;
};
const char *stage_path(struct stage stage);

/* Copies them. Follows no link, keeps no mode but "executable", and
 * refuses special files, links that leave their folder, and what the stage's owner does not own.
 * `to` exists and is empty. Adds what it copied to `files`. */
bool tree_copy(struct stage stage, const char *to, stored_files *files, struct error *err);
/* The same without the copy. What is refused is ERROR_INPUT. */
bool tree_list(struct stage stage, stored_files *files, struct error *err);
