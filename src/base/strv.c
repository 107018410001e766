#include "base/str.h"

#include <string.h>

strv str_split(const char *text, const char *separators)
{
    strv parts = {0};
    while (text && *(text += strspn(text, separators))) {
        const size_t length = strcspn(text, separators);
        PUSH(parts, str_ndup(text, length));
        text += length;
    }
    return parts;
}

strv strv_from(const char *const *items, size_t count)
{
    strv list = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(list, items[i]);
    return list;
}

strv strv_concat(strv first, strv second)
{
    strv both = strv_from(first.items, first.count);
    FOR_EACH (item, second)
        PUSH(both, *item);
    return both;
}

strv strv_union(strv first, strv second)
{
    strv both = strv_from(first.items, first.count);
    FOR_EACH (item, second)
        strv_add_new(&both, *item);
    return both;
}

bool strv_has(strv list, const char *text)
{
    FOR_EACH (item, list)
        if (str_eq(*item, text))
            return true;
    return false;
}

bool strv_has_all(strv list, strv texts)
{
    FOR_EACH (text, texts)
        if (!strv_has(list, *text))
            return false;
    return true;
}

bool strv_glob(strv patterns, const char *text)
{
    FOR_EACH (pattern, patterns)
        if (str_glob(text, *pattern))
            return true;
    return false;
}

void strv_add_new(strv *list, const char *text)
{
    if (!strv_has(*list, text))
        PUSH(*list, text);
}

char *strv_join(strv list, const char *separator)
{
    size_t size = 1;
    FOR_EACH (item, list)
        size += strlen(*item) + strlen(separator);
    char *text = arena_alloc(size);
    char *end = text;
    FOR_EACH (item, list)
        end = stpcpy(item == list.items ? end : stpcpy(end, separator), *item);
    return text;
}

const char *strv_command(strv argv)
{
    strv words = {0};
    FOR_EACH (arg, argv)
        PUSH(words, str_quote(*arg));
    return strv_join(words, " ");
}
