/* Paths and files. */
#pragma once

#include "base/error.h"

const char *path_join(const char *dir, const char *name);
const char *path_dir(const char *path);
const char *path_base(const char *path);
/* From the working folder, without "." parts or doubled slashes. Links stay. */
const char *path_absolute(const char *path);
/* An absolute path without links or "..", as far as it exists. One place has one such name. */
const char *path_real(const char *path);
/* Relative, with no ".." part. */
bool path_stays_inside(const char *path);
/* It is one of `dirs`, or below one. By the names alone. */
bool path_is_under(const char *path, strv dirs);
/* Where a new version of `path` is made. A loader reads every "*.icd", so it ends otherwise. */
const char *path_draft(const char *path);

/* These follow links, and are false for NULL. */
bool fs_exists(const char *path);
bool fs_is_dir(const char *path);
bool fs_is_program(const char *path);

/* Whether anything, even a dead link, is there. Fails where the disk does. */
bool fs_look(const char *path, bool *there, struct error *err);
/* Only when it is known that nothing, not even a link, is there: a failing disk gives false. */
bool fs_missing(const char *path);

/* NULL when the path does not exist, or is no link. */
const char *fs_realpath(const char *path);
const char *fs_readlink(const char *path);
/* As fs_readlink(), but any other cause is an error. */
bool fs_link_target(const char *path, const char **target, struct error *err);
/* `path`, or the nearest folder above it that exists. */
const char *fs_nearest(const char *path);
/* The file or dead link that keeps `dir` from being or becoming a folder, or NULL. */
const char *fs_in_the_way(const char *dir);
/* The folder that keeps this user from seeing whether `path` is there, or NULL. */
const char *fs_barrier(const char *path);
/* Whether this user can write in `dir`, or make it. */
bool fs_can_write(const char *dir);
/* All the names in `dir`, which counts from the open folder `from`; none if it is missing. */
bool fs_names(int from, const char *dir, strv *names, struct error *err);
/* The names in `dir` that match a glob, sorted. Names that start with a dot are left out. */
strv fs_list(const char *dir, const char *pattern);
strv fs_list_with_hidden(const char *dir, const char *pattern);
/* All but those with a dot first, in the order in which the disk gives them. */
strv fs_list_as_stored(const char *dir);

struct text {
    const char *bytes; /* ends in a NUL that `size` does not count */
    size_t size;
};

/* Reads a file of at most 16 MiB. */
bool fs_read(const char *path, struct text *text, struct error *err);
/* Drops a byte order mark, and refuses what Windows tools save as "Unicode". */
bool text_check(const char *path, struct text *text, struct error *err);
/* Both of those, for a file that the user names: any failure is ERROR_INPUT. */
bool fs_read_input(const char *path, struct text *text, struct error *err);
/* The file's text, or NULL. */
const char *fs_text(const char *path);

/* These replace a file in one rename, and sync it and its folder before and after. */
bool fs_write(const char *path, const char *text, struct error *err);
bool fs_link(const char *path, const char *target, struct error *err);
bool fs_rename(const char *from, const char *to, struct error *err);

bool fs_copy(const char *from, const char *to, struct error *err);
/* Copies the rest of an open file to a new, synced file. */
bool fs_copy_open(int from, const char *to, unsigned mode, struct error *err);
bool fs_sync(const char *path, struct error *err);
/* Syncs all that any program has written to the file system of `path`. */
bool fs_sync_disk(const char *path, struct error *err);
bool fs_mkdirs(const char *dir, struct error *err);
/* Removes a file or a tree without following links. A missing one is no error. */
bool fs_remove(const char *path, struct error *err);
bool fs_remove_if_empty(const char *dir, struct error *err);
bool fs_fresh_dir(const char *dir, struct error *err);

void fd_close(const int *fd);
#define AUTO_CLOSE __attribute__((cleanup(fd_close), unused))
