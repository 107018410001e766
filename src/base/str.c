#include "base/str.h"

#include <ctype.h>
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

bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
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

/* The patterns are the program's own, so there are few. */
static const regex_t *compiled(const char *pattern, int flags)
{
    static VEC(struct {
        const char *pattern;
        int flags;
        regex_t *regex;
    }) known;
    FOR_EACH (entry, known)
        if (entry->flags == flags && str_eq(entry->pattern, pattern))
            return entry->regex;
    regex_t *regex = NEW(regex_t);
    if (regcomp(regex, pattern, REG_EXTENDED | flags) != 0)
        abort();
    PUSH(known, {str_dup(pattern), flags, regex});
    return regex;
}

static strv groups_of(const char *text, const regex_t *regex)
{
    strv groups = {0};
    regmatch_t found[regex->re_nsub + 1];
    if (text && regexec(regex, text, COUNT(found), found, 0) == 0)
        for (size_t i = 0; i < COUNT(found); i++)
            PUSH(groups, str_ndup(text + MAX(found[i].rm_so, 0),
                                  (size_t)(found[i].rm_eo - found[i].rm_so)));
    return groups;
}

strv str_match(const char *text, const char *pattern)
{
    return groups_of(text, compiled(pattern, 0));
}

strv str_match_line(const char *text, const char *pattern)
{
    return groups_of(text, compiled(pattern, REG_NEWLINE));
}

bool str_to_long(const char *text, long *number)
{
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    if (!digits || digits > 15 || text[digits])
        return false;
    *number = strtol(text, NULL, 10);
    return true;
}

bool str_to_signed(const char *text, long *number)
{
    const bool negative = str_starts(text, "-");
    if (!str_to_long(negative ? text + 1 : text, number))
        return false;
    *number = negative ? -*number : *number;
    return true;
}

const char *str_size(long bytes)
{
    const double size = (double)bytes;
    if (size >= 1e9)
        return str_fmt("%.1f GB", size / 1e9);
    return size >= 1e6 ? str_fmt("%.1f MB", size / 1e6) : str_fmt("%.0f kB", size / 1e3);
}

const char *str_rate(double value)
{
    return str_fmt("%.*f", value < 100, value);
}

const char *str_time(time_t moment)
{
    char text[sizeof("2000-01-01T00:00:00Z")];
    const struct tm *parts = gmtime(&moment);
    return parts && strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", parts) ? str_dup(text) : "?";
}

const char *str_quote(const char *text)
{
    bool plain = *text;
    for (const char *c = text; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=/.,:@%", *c));
    return plain ? text : str_fmt("'%s'", str_replace(text, "'", "'\\''"));
}
