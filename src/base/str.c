#include "base/str.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

char *str_vfmt(const char *format, va_list args)
{
    char *heap = NULL;
    if (vasprintf(&heap, format, args) < 0)
        abort();
    char *text = str_dup(heap);
    free(heap);
    return text;
}

char *str_fmt(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = str_vfmt(format, args);
    va_end(args);
    return text;
}

char *str_ndup(const char *text, size_t length)
{
    return memcpy(arena_alloc(length + 1), text, length);
}

char *str_dup(const char *text)
{
    return str_ndup(text, strlen(text));
}

char *str_trim(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return str_ndup(text, length);
}

char *str_lower(const char *text)
{
    char *lower = str_dup(text);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

const char *str_unquote(const char *text)
{
    const char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    return closing && !closing[1] ? str_ndup(text + 1, (size_t)(closing - text) - 1) : text;
}

char *str_replace(const char *text, const char *from, const char *to)
{
    strv parts = {0};
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
        PUSH(parts, str_ndup(text, (size_t)(found - text)));
    PUSH(parts, text);
    return strv_join(parts, to);
}

bool str_eq(const char *text, const char *other)
{
    return text && other && strcmp(text, other) == 0;
}

bool str_starts(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool str_ends(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) &&
           str_eq(text + strlen(text) - strlen(suffix), suffix);
}

bool str_has(const char *text, const char *part)
{
    return text && strstr(text, part);
}

bool str_glob(const char *text, const char *pattern)
{
    return text && fnmatch(pattern, text, 0) == 0;
}

strv str_match(const char *text, const char *pattern)
{
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        abort();
    strv groups = {0};
    regmatch_t *found = arena_alloc((regex.re_nsub + 1) * sizeof(*found));
    if (text && regexec(&regex, text, regex.re_nsub + 1, found, 0) == 0)
        for (size_t i = 0; i <= regex.re_nsub; i++)
            PUSH(groups, str_ndup(text + MAX(found[i].rm_so, 0),
                                  (size_t)(found[i].rm_eo - found[i].rm_so)));
    regfree(&regex);
    return groups;
}

bool str_to_long(const char *text, long *number)
{
    if (!text || !isdigit((unsigned char)*text))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtol(text, &end, 10);
    return !*end && !errno;
}

const char *str_size(long bytes)
{
    const double size = (double)bytes;
    if (size >= 1e9)
        return str_fmt("%.1f GB", size / 1e9);
    return size >= 1e6 ? str_fmt("%.1f MB", size / 1e6) : str_fmt("%.0f kB", size / 1e3);
}

const char *str_quote(const char *text)
{
    bool plain = *text;
    for (const char *c = text; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=/.,:@%", *c));
    return plain ? text : str_fmt("'%s'", str_replace(text, "'", "'\\''"));
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strlen(b);
    size_t *row = arena_alloc((length + 1) * sizeof(*row));
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *str_suggest(const char *word, strv choices)
{
    const char *nearest = NULL;
    size_t least = 3;
    FOR_EACH (choice, choices) {
        const size_t distance = edit_distance(word, *choice);
        if (distance < least) {
            least = distance;
            nearest = *choice;
        }
    }
    return nearest ? str_fmt("Did you mean '%s'?", nearest)
                   : str_fmt("Use one of: %s.", strv_join(choices, ", "));
}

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

bool strv_has(strv list, const char *text)
{
    FOR_EACH (item, list)
        if (str_eq(*item, text))
            return true;
    return false;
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
