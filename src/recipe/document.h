/* An INI file as sections and entries that remember their lines. */
#pragma once

#include "base/error.h"

struct entry {
    const char *key; /* in lower case */
    const char *value;
    int line;
};

/* "[patch cuda-13]" has the kind "patch" and the label "cuda-13". */
struct section {
    const char *kind;
    const char *label;
    int line;
    VEC(struct entry) entries;
};

enum {
    DOCUMENT_LIMIT = 1 << 20, /* bytes, with all that it includes */
};

struct document {
    const char *path; /* absolute on disk, relative when built in */
    const char *text;
    VEC(struct section) sections;
};

/* The paths of the INI files in a folder. */
strv documents_in(const char *dir);
/* Those in the user's `config`/`kind`, unless `config` is NULL; then those that are built in. */
strv documents_of(const char *config, const char *kind);

bool document_load(const char *path, struct document *document, struct error *err);
bool document_parse(const char *path, const char *text, struct document *document,
                    struct error *err);
/* The first such entry, or NULL. */
const struct entry *document_find(const struct document *document, const char *kind,
                                  const char *key);

/* A file or folder that `document` names: beside it, or else a built-in one. NULL if neither. */
const char *document_locate(const struct document *document, const char *name);
bool document_read_text(const char *path, const char **text, struct error *err);

/* Puts "path:line: " before the error's message, and returns false. */
bool document_blame(const struct document *document, int line, struct error *err);

/* What the documents so far have defined. */
struct claim {
    const char *what;
    struct document by;
};
typedef VEC(struct claim) claim_list;
/* Fails if another file of the same folder has defined `what`, and neither equals nor includes this
 * one. Only their names would say which counts. */
bool document_claim(const struct document *document, const char *what, claim_list *claims,
                    struct error *err);
