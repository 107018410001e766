#include "recipe/profile.h"

#include "base/fs.h"
#include "base/typed.h"

#include <string.h>

#define TYPE struct profile
static const struct section_spec schema[] = {
    SECTION("profile", FORMAT_KEYS, KEY("name", VALUE_NAME, TYPE, name, KEY_OPTIONAL),
            KEY("summary", VALUE_TEXT, TYPE, summary, KEY_OPTIONAL),
            KEY("devices", VALUE_TEXT, TYPE, settings.devices, KEY_OPTIONAL),
            KEY("pocl", VALUE_TEXT, TYPE, settings.pocl, KEY_OPTIONAL),
            KEY("llvm", VALUE_TEXT, TYPE, settings.llvm, KEY_OPTIONAL),
            KEY("cuda", VALUE_TEXT, TYPE, settings.cuda, KEY_OPTIONAL)),
    RULES("default", TYPE, defaults,
          KEY("priority", VALUE_NUMBER, struct default_rule, priority, KEY_OPTIONAL)),
    NOTICE_RULES("refuse", TYPE, refusals),
    NOTICE_RULES("warn", TYPE, warnings),
    NEED_RULES("need", TYPE, needs),
    {0},
};

bool setting_is_path(const char *value)
{
    return str_has(value, "/");
}

strv settings_devices(const struct settings *settings)
{
    const strv named = str_split(settings->devices, ", ");
    strv devices = {0};
    FOR_EACH (device, named)
        strv_add_new(&devices, *device);
    return devices;
}

static bool assign(struct settings *settings, const char *key, const char *value, struct error *err)
{
    if (str_eq(key, "devices")) {
        settings->devices = value;
        const strv devices = settings_devices(settings);
        FOR_EACH (device, devices)
            if (!value_check(VALUE_DEVICE, *device, err))
                return false;
        return devices.count || value_check(VALUE_DEVICE, value, err);
    }
    const bool path = setting_is_path(value) && !str_eq(key, "pocl");
    if (path && !typed_path(value, &value, err))
        return false;
    if (str_eq(key, "pocl"))
        settings->pocl = value;
    else if (str_eq(key, "llvm"))
        settings->llvm = value;
    else if (str_eq(key, "cuda"))
        settings->cuda = value;
    else
        return FAIL(err, ERROR_INPUT, str_suggest(key, STRV("pocl", "llvm", "cuda", "devices")),
                    "a profile has no key '%s'", key);
    return path || str_eq(value, "auto") || (str_eq(key, "pocl") && str_eq(value, "none")) ||
           value_check(VALUE_RANGE, value, err);
}

bool settings_assign(struct settings *settings, const char *assignment, struct error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return FAIL(err, ERROR_INPUT, "Write --set KEY=VALUE.", "'%s' has no '='", assignment);
    return assign(settings, str_lower(str_ndup(assignment, (size_t)(equals - assignment))),
                  equals + 1, err);
}

static const char *merged(const char *base, const char *change)
{
    const char *value = change ?: base;
    return str_eq(value, "auto") ? NULL : value;
}

struct settings settings_merge(struct settings base, struct settings changes)
{
    return (struct settings){
        .devices = merged(base.devices, changes.devices),
        .pocl = merged(base.pocl, changes.pocl),
        .llvm = merged(base.llvm, changes.llvm),
        .cuda = merged(base.cuda, changes.cuda),
    };
}

bool profile_read(const struct document *document, struct profile *profile, struct error *err)
{
    *profile = (struct profile){.path = document->path};
    if (!schema_fill(schema, document, profile, &profile->remarks, err))
        return false;
    if (!document_find(document, "profile", "name"))
        profile->name = str_replace(path_base(document->path), ".ini", "");
    const struct settings given = profile->settings;
    const char *const keys[][2] = {{"devices", given.devices},
                                   {"pocl", given.pocl},
                                   {"llvm", given.llvm},
                                   {"cuda", given.cuda}};
    for (size_t i = 0; i < COUNT(keys); i++) {
        const struct entry *entry = document_find(document, "profile", keys[i][0]);
        if (keys[i][1] && !assign(&profile->settings, keys[i][0], keys[i][1], err))
            return document_blame(document, entry ? entry->line : 1, err);
    }
    if (given.devices || str_eq(given.pocl, "none"))
        return true;
    error_set(err, ERROR_INPUT, "Add 'devices = cuda' or 'devices = cpu' there.",
              "[profile] needs the key 'devices'");
    return document_blame(document, 1, err);
}
