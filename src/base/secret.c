#include "base/secret.h"

#include "base/env.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SCHEME_END "://"
#define BLANKS " \t\r\n"

/* Whether an '@' after `start` ends a login. After a plain host it is part of the path. */
static bool starts_login(const char *start)
{
    const char *first = str_ndup(start, strcspn(start, "/"));
    return strpbrk(first, ":@") &&
           !str_match(first, "^([^:@]*\\.[^:@]*|localhost|\\[[^]]*\\])(:[0-9]+)?$").count;
}

static const char *without_login(const char *word)
{
    const char *last = strrchr(word, '@');
    for (const char *at = word; last && (at = strstr(at, SCHEME_END)) && at < last;) {
        at += strlen(SCHEME_END);
        if (starts_login(at))
            return str_fmt("%.*s%s", (int)(at - word), word, last + 1);
    }
    return word;
}

static const char *without_tokens(const char *word)
{
    const char *query = strchr(word, '?');
    if (!query || !str_has(word, SCHEME_END))
        return word;
    /* A closing quote or a comma belongs to the text around the address. */
    const char *end = query + strlen(query);
    while (strchr("',:", end[-1]))
        end--;
    const strv pairs = str_split(str_ndup(query + 1, (size_t)(end - query - 1)), "&");
    bool found = false;
    FOR_EACH (pair, pairs) {
        const strv name =
            str_match(str_lower(*pair),
                      "^[a-z_-]*(token|sig|signature|key|secret|password|credential|auth)=");
        if (name.count)
            *pair = str_ndup(*pair, strlen(name.items[0]));
        found = found || name.count;
    }
    if (!found)
        return word;
    return str_fmt("%.*s?%s%s", (int)(query - word), word, strv_join(pairs, "&"), end);
}

const char *secret_hide(const char *text)
{
    if (!str_has(text, SCHEME_END))
        return text;
    strv parts = {0};
    while (*text) {
        const size_t length = strspn(text, BLANKS) ?: strcspn(text, BLANKS);
        PUSH(parts, without_tokens(without_login(str_ndup(text, length))));
        text += length;
    }
    return strv_join(parts, "");
}

static void hide_in(json_t *json)
{
    const char *key = NULL;
    json_t *member = NULL;
    if (json_is_string(json))
        json_string_set(json, secret_hide(json_string_value(json)));
    for (size_t i = 0; i < json_array_size(json); i++)
        hide_in(json_array_get(json, i));
    json_object_foreach (json, key, member)
        hide_in(member);
}

json_t *secret_hide_json(const json_t *json)
{
    json_t *copy = json_deep_copy(json);
    hide_in(copy);
    return copy;
}

/* `start` is where the login begins. What is escaped already stays so. */
static const char *escape_login(const char *url, const char *start)
{
    const char *end = strrchr(start, '@');
    strv parts = STRV(str_ndup(url, (size_t)(start - url)));
    for (const char *c = start; c < end; c++) {
        const bool escape =
            *c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        const bool plain = isalnum((unsigned char)*c) || strchr("-._~", *c);
        const bool divides = c == strchr(start, ':');
        PUSH(parts, str_fmt(escape || plain || divides ? "%c" : "%%%02X", (unsigned char)*c));
    }
    PUSH(parts, end);
    return strv_join(parts, "");
}

/* NULL without a scheme. */
static const char *after_scheme(const char *url)
{
    const strv scheme = str_match(url, "^[A-Za-z0-9]+" SCHEME_END);
    return scheme.count ? url + strlen(scheme.items[0]) : NULL;
}

const char *secret_escape(const char *url)
{
    const char *start = after_scheme(url);
    return str_has(start, "@") && starts_login(start) ? escape_login(url, start) : url;
}

strv secret_proxies(void)
{
    const strv env = env_current();
    strv proxies = {0};
    FOR_EACH (setting, env)
        if (str_match(str_lower(*setting), "^[a-z]+_proxy=").count)
            PUSH(proxies, *setting);
    return proxies;
}

void secret_escape_proxies(void)
{
    const strv proxies = secret_proxies();
    FOR_EACH (setting, proxies) {
        const char *value = strchr(*setting, '=') + 1;
        /* A proxy has no path, so its last '@' always ends a login. */
        if (!str_has(value, "@") || str_starts(str_lower(*setting), "no_"))
            continue;
        const char *url = after_scheme(value) ? value : str_fmt("http" SCHEME_END "%s", value);
        putenv(str_fmt("%.*s%s", (int)(value - *setting), *setting,
                       escape_login(url, after_scheme(url))));
    }
}
