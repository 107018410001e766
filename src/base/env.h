/* Environments for children, as lists of NAME=VALUE. */
#pragma once

#include "base/str.h"

/* This process's variable, or NULL when it is unset or empty. */
const char *env_value(const char *name);

/* $HOME if that is a whole path, or else this user's home; NULL if there is none. */
const char *env_home(void);

/* Whether this is root by sudo, and then who called. */
bool env_sudo_caller(long *uid);

strv env_current(void);
/* The caller's environment without what would misdirect a build or a probe: Windows and conda
 * folders in PATH, compiler settings, and PoCL's and the loader's variables. */
strv env_clean(void);
/* The folders of PATH that env_clean() keeps. `root` is where to look at them: "" for here. */
strv env_clean_path(const char *root);

const char *env_get(strv env, const char *name);
/* A copy of `env` with these NAME=VALUE entries in force. */
strv env_with(strv env, strv settings);
/* A copy of `env` without the names that match these globs. */
strv env_without(strv env, strv patterns);
/* A copy of `env` in which the OpenCL loader reads this folder of .icd files. */
strv env_with_vendors(strv env, const char *dir);
/* The same, without the ICDs that Khronos's loader would add from OCL_ICD_FILENAMES. */
strv env_only_vendors(strv env, const char *dir);
/* The program's path by `env`'s PATH, or NULL. */
const char *env_which(strv env, const char *program);
/* A command to paste, with sudo unless the caller is root. */
const char *as_root(const char *command);
/* The one that renames an .icd file, so that no loader reads it. */
const char *as_root_set_aside(const char *file);
