#include "base/record.h"

#include "base/fs.h"
#include "base/text.h"

#include <math.h>

static void keep_until_exit(void *memory)
{
}

void record_init(void)
{
    json_set_alloc_funcs(arena_alloc, keep_until_exit);
}

json_t *json_of_text(const char *text)
{
    return text ? json_string(text_valid(text)) : json_null();
}

json_t *json_of_texts(strv texts)
{
    json_t *array = json_array();
    FOR_EACH (text, texts)
        json_array_append_new(array, json_of_text(*text));
    return array;
}

const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

strv json_texts_at(const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    strv texts = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            PUSH(texts, json_string_value(json_array_get(array, i)));
    return texts;
}

json_t *record_encode_all(const struct record *record, const void *items, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, record_encode(record, (const char *)items + i * record->size));
    return array;
}

static json_t *encode_field(const struct field *field, const void *member)
{
    switch (field->type) {
    case FIELD_TEXT:
        return json_of_text(*(const char *const *)member);
    case FIELD_INTEGER:
        return json_integer(*(const long *)member);
    case FIELD_REAL:
        return isfinite(*(const double *)member) ? json_real(*(const double *)member) : json_null();
    case FIELD_BOOL:
        return json_boolean(*(const bool *)member);
    case FIELD_TEXTS:
        return json_of_texts(*(const strv *)member);
    case FIELD_OBJECT:
        return record_encode(field->record, member);
    case FIELD_OBJECTS:
        break;
    }
    const struct any_vec *vec = member;
    return record_encode_all(field->record, vec->items, vec->count);
}

json_t *record_encode(const struct record *record, const void *object)
{
    json_t *json = json_object();
    for (const struct field *field = record->fields; field->name; field++)
        json_object_set_new(json, field->name,
                            encode_field(field, (const char *)object + field->offset));
    return json;
}

static bool wrong_type(const struct field *field, const char *wanted, struct error *err)
{
    return FAIL(err, ERROR_INPUT, NULL, "\"%s\" must be %s", field->name, wanted);
}

static bool decode_list(const struct field *field, const json_t *json, void *member,
                        struct error *err)
{
    if (!json_is_array(json))
        return wrong_type(field, "a list", err);
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *item = json_array_get(json, i);
        if (field->type == FIELD_TEXTS) {
            if (!json_is_string(item))
                return wrong_type(field, "a list of strings", err);
            PUSH(*(strv *)member, json_string_value(item));
        } else if (!json_is_object(item)) {
            return wrong_type(field, "a list of objects", err);
        } else if (!record_decode(field->record, item, any_vec_add(member, field->record->size),
                                  err)) {
            return false;
        }
    }
    return true;
}

static bool decode_field(const struct field *field, const json_t *json, void *member,
                         struct error *err)
{
    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)member = json_string_value(json);
        return json_is_string(json) || wrong_type(field, "a string", err);
    case FIELD_INTEGER:
        *(long *)member = (long)json_integer_value(json);
        return json_is_integer(json) || wrong_type(field, "a whole number", err);
    case FIELD_REAL:
        *(double *)member = json_number_value(json);
        return json_is_number(json) || wrong_type(field, "a number", err);
    case FIELD_BOOL:
        *(bool *)member = json_is_true(json);
        return json_is_boolean(json) || wrong_type(field, "true or false", err);
    case FIELD_OBJECT:
        return json_is_object(json) ? record_decode(field->record, json, member, err)
                                    : wrong_type(field, "an object", err);
    case FIELD_TEXTS:
    case FIELD_OBJECTS:
        break;
    }
    return decode_list(field, json, member, err);
}

bool record_decode(const struct record *record, const json_t *json, void *object, struct error *err)
{
    for (const struct field *field = record->fields; field->name; field++) {
        const json_t *value = json_object_get(json, field->name);
        if (value && !json_is_null(value) &&
            !decode_field(field, value, (char *)object + field->offset, err))
            return false;
    }
    return true;
}

bool record_load(const char *path, json_t **json, struct error *err)
{
    struct text text;
    if (!fs_read(path, &text, err) || !text_check(path, &text, err))
        return false;
    json_error_t problem;
    *json = json_loadb(text.bytes, text.size, 0, &problem);
    if (!*json)
        return FAIL(err, ERROR_INPUT, NULL, "%s:%d: not JSON: %s", path, problem.line,
                    problem.text);
    return json_is_object(*json) || FAIL(err, ERROR_INPUT, NULL, "%s holds no JSON object", path);
}

bool record_check_format(const char *path, json_int_t format, int newest, struct error *err)
{
    return format <= newest ||
           FAIL(err, ERROR_INPUT, "Use the newer clsetup that wrote it.",
                "%s has format %lld, and this clsetup reads %d", path, format, newest);
}

bool record_save(const char *path, const json_t *json, struct error *err)
{
    return fs_write(path, str_fmt("%s\n", json_dumps(json, JSON_INDENT(2))), err);
}
