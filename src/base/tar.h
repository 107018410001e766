/* Tar archives, whose entries all lie in one top folder. */
#pragma once

#include "base/error.h"

#include <time.h>

/* Unpacks what is under the top folder into `dir`. Refuses an entry that would lie or point outside
 * it, special files, and an archive that unpacks to an enormous size. Fails with ERROR_INPUT where
 * the archive is at fault, and not the disk. */
bool tar_unpack(const char *archive, const char *dir, struct error *err);

/* One entry, with one of `text`, `link` and `path`. */
struct tar_item {
    const char *name;
    const char *text;
    const char *link;
    const char *path; /* of a file to copy */
};
typedef VEC(struct tar_item) tar_items;

/* Writes a .tar.gz to an open file, and syncs it. The same items and date give the same bytes.
 * `archive` is its name in messages. */
bool tar_pack(int fd, const char *archive, tar_items items, time_t date, struct error *err);
