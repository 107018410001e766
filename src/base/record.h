/* Structs to and from JSON, by a table of their fields. A member's name is its JSON name. */
#pragma once

#include "base/error.h"

#include <jansson.h>

enum field_type {
    FIELD_TEXT,
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_BOOL,
    FIELD_TEXTS,
    FIELD_OBJECT,
    FIELD_OBJECTS,
};

struct field {
    const char *name;
    enum field_type type;
    size_t offset;
    const struct record *record;
};

struct record {
    size_t size;
    const struct field *fields;
};

/* clang-format off */
#define FIELD(type, member)                                                                        \
    {#member,                                                                                      \
     _Generic(((type *)0)->member, const char *: FIELD_TEXT, long: FIELD_INTEGER,                  \
              double: FIELD_REAL, bool: FIELD_BOOL, strv: FIELD_TEXTS),                            \
     offsetof(type, member), NULL}
#define OBJECT(type, member, record) {#member, FIELD_OBJECT, offsetof(type, member), &(record)}
#define OBJECTS(type, member, record) {#member, FIELD_OBJECTS, offsetof(type, member), &(record)}
#define RECORD(type, ...) {sizeof(type), (const struct field[]){__VA_ARGS__, {0}}}
/* clang-format on */

/* Makes jansson allocate in the arena, so that nothing needs json_decref(). */
void record_init(void);

json_t *record_encode(const struct record *record, const void *object);
/* A JSON array of the `count` structs at `items`. */
json_t *record_encode_all(const struct record *record, const void *items, size_t count);
/* Absent and null members stay as they are, and unknown ones are ignored. */
bool record_decode(const struct record *record, const json_t *json, void *object,
                   struct error *err);

bool record_load(const char *path, json_t **json, struct error *err);
/* Fails with ERROR_INPUT if the file at `path` has a format above `newest`. */
bool record_check_format(const char *path, json_int_t format, int newest, struct error *err);
bool record_save(const char *path, const json_t *json, struct error *err);

/* A JSON string without the bytes that are not UTF-8; null for NULL. */
json_t *json_of_text(const char *text);
json_t *json_of_texts(strv texts);
/* A string member, or NULL. */
const char *json_text_at(const json_t *object, const char *key);
/* The strings in a member that is a list. */
strv json_texts_at(const json_t *object, const char *key);
