#include "base/text.h"

#include "base/fs.h"
#include "base/secret.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

/* Beyond ASCII's own, by their bytes but the last, and the range of that one. */
static const struct control {
    const char *lead;
    unsigned char first, last;
    unsigned code; /* of the first */
} controls[] = {
    {"\xC2", 0x80, 0x9F, 0x80},       {"\xD8", 0x9C, 0x9C, 0x61C},
    {"\xE2\x80", 0x8E, 0x8F, 0x200E}, {"\xE2\x80", 0xA8, 0xAE, 0x2028},
    {"\xE2\x81", 0xA6, 0xA9, 0x2066},
};

static struct text recode(struct text text, const char *from, const char *to)
{
    size_t room = 4 * text.size;
    char *in = str_ndup(text.bytes, text.size);
    char *start = arena_alloc(room + 1);
    char *out = start;
    iconv_t converter = iconv_open(to, from);
    iconv(converter, &in, &text.size, &out, &room);
    iconv_close(converter);
    return (struct text){start, (size_t)(out - start)};
}

static bool is_plain(const char *text)
{
    while (isprint((unsigned char)*text))
        text++;
    return !*text;
}

const char *text_valid(const char *text)
{
    if (is_plain(text))
        return text;
    /* By way of UTF-16: glibc's own UTF-8 has numbers beyond Unicode, which jansson refuses. */
    const struct text wide = recode((struct text){text, strlen(text)}, "UTF-8", "UTF-16LE//IGNORE");
    return recode(wide, "UTF-16LE", "UTF-8").bytes;
}

/* The bytes of the control character at `at`, or 0. */
static size_t control_at(const char *at, unsigned *code)
{
    *code = (unsigned char)*at;
    if (iscntrl((int)*code))
        return 1;
    for (const struct control *kind = controls; kind != controls + COUNT(controls); kind++) {
        const size_t lead = strlen(kind->lead);
        const unsigned char last = str_starts(at, kind->lead) ? (unsigned char)at[lead] : 0;
        if (last >= kind->first && last <= kind->last) {
            *code = kind->code + last - kind->first;
            return lead + 1;
        }
    }
    return 0;
}

static const char *replace_controls(const char *text, bool json)
{
    strv parts = {0};
    const char *kept = text;
    for (const char *at = text; *at;) {
        unsigned code = 0;
        const size_t length = json && *at == '\n' ? 0 : control_at(at, &code);
        if (length) {
            PUSH(parts, str_ndup(kept, (size_t)(at - kept)));
            PUSH(parts, json ? str_fmt("\\u%04X", code) : " ");
            kept = at + length;
        }
        at += length ?: 1;
    }
    PUSH(parts, kept);
    return strv_join(parts, "");
}

const char *text_printable(const char *text)
{
    return is_plain(text) ? text : replace_controls(text_valid(text), false);
}

const char *text_printable_json(const char *json)
{
    return replace_controls(json, true);
}

const char *text_shown(const char *text)
{
    return text_printable(secret_hide(text));
}
