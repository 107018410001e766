/* What can be installed, and how. clsetup-recipe(5) describes each key. */
#pragma once

#include "pkg/source.h"
#include "recipe/schema.h"

/* Something that must be on the machine. Its label names the packages that bring it. */
struct need {
    struct rule rule;
    strv programs, headers, libraries;
    const char *version; /* a range, for the programs */
    bool optional;       /* installed only along with other packages */
    const char *icd;     /* a glob for the library of a registered ICD */
};
typedef VEC(struct need) need_list;

#define NEED_RULES(kind, type, member)                                                             \
    RULES(kind, type, member, KEY("program", VALUE_NAME, struct need, programs, KEY_WORDS),        \
          KEY("header", VALUE_RELATIVE, struct need, headers, KEY_WORDS),                          \
          KEY("library", VALUE_NAME, struct need, libraries, KEY_WORDS),                           \
          KEY("version", VALUE_RANGE, struct need, version, KEY_OPTIONAL),                         \
          KEY("optional", VALUE_BOOL, struct need, optional, KEY_OPTIONAL),                        \
          KEY("icd", VALUE_TEXT, struct need, icd, KEY_OPTIONAL))

/* A refusal or a warning. Its lines are joined by spaces; each hint is a step. */
struct notice {
    struct rule rule;
    strv message;
    strv hints;
};
typedef VEC(struct notice) notice_list;

#define NOTICE_RULES(kind, type, member)                                                           \
    RULES(kind, type, member,                                                                      \
          KEY("message", VALUE_TEMPLATE, struct notice, message, KEY_LIST | KEY_REQUIRED),         \
          KEY("hint", VALUE_TEMPLATE, struct notice, hints, KEY_LIST),                             \
          KEY("advice", VALUE_ADVICE, struct notice, hints, KEY_LIST))

struct list_rule {
    struct rule rule;
    strv items;
};
typedef VEC(struct list_rule) list_rules;

struct file_rule {
    struct rule rule;
    struct attachment file;
};
typedef VEC(struct file_rule) file_rules;

struct copy_rule {
    struct rule rule;
    const char *from, *to;
};

struct suite_rule {
    struct rule rule;
    const char *device;
    bool full; /* for `verify --all` */
    const char *label;
    strv include, exclude, env, targets;
    long timeout_s;
};

/* What is wrong with a generation that lacks a patch. */
struct fix_rule {
    struct rule rule;
    const char *patch; /* its file's name, without a number and ".patch" */
    const char *wrong;
    bool fails_maths, fails_runtime;
};

struct pocl_recipe {
    const char *name, *version;
    struct source source;
    const char *llvm_range, *cuda_range;
    strv tested_llvm, preferred_llvm;
    bool on_request; /* built in, and never tested */
    long work_mb, store_mb, job_memory_mb;
    const char *generator;
    strv targets, components, keep;
    const char *prefix, *library;
    need_list needs;
    need_list run_needs; /* of an archive, besides the libraries that it names */
    notice_list warnings;
    list_rules cmake, known_failures;
    attachment_list series;
    file_rules patches, files;
    VEC(struct copy_rule) copies;
    VEC(struct suite_rule) suites;
    VEC(struct fix_rule) fixes;
};
typedef VEC(struct pocl_recipe) pocl_recipes;

struct archive_rule {
    struct rule rule;
    struct source source;
};

/* Parts of a CUDA toolkit, for a machine that has none that fits. */
struct cuda_recipe {
    const char *name, *version;
    const char *licence, *arch, *libdevice, *stub;
    long work_mb;
    VEC(struct archive_rule) archives;
};

struct llvm_offer {
    struct rule rule;
    strv versions;
};

/* A family of distros: its package manager and its names. */
struct packages_recipe {
    const char *name;
    strv when;
    const char *manager;
    strv forbidden;
    const char *llvm_prefix;
    long llvm_mb;
    list_rules packages;
    VEC(struct llvm_offer) llvm;
};

/* In each list, a user's recipe comes before those that it overrides. */
struct recipes {
    pocl_recipes pocl;
    pocl_recipes replaced; /* by one of the same version in `pocl` */
    VEC(struct cuda_recipe) cuda;
    VEC(struct packages_recipe) packages;
    claim_list claims;
    strv remarks;
    error_list skipped; /* for each file in the user's configuration that is refused */
};

/* Adds the document's recipe, unless one of its name and version is there already. */
bool recipes_add(struct recipes *recipes, const struct document *document, struct error *err);
