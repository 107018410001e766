#include "base/version.h"

#include "base/str.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool version_valid(const char *text)
{
    return text && isdigit((unsigned char)*text) && !text[strspn(text, "0123456789.")] &&
           !str_has(text, "..") && !str_ends(text, ".");
}

const char *version_find(const char *text)
{
    const strv found = str_match(text, "[0-9]+(\\.[0-9]+)+");
    return found.count ? found.items[0] : NULL;
}

const char *version_major(const char *version)
{
    return version ? str_ndup(version, strspn(version, "0123456789")) : NULL;
}

static unsigned long next_part(const char **version)
{
    char *end = NULL;
    const unsigned long part = strtoul(*version, &end, 10);
    *version = *end == '.' ? end + 1 : "";
    return part;
}

static int compare(const char *a, const char *b, bool stop_with_b)
{
    while (*b || (*a && !stop_with_b)) {
        const unsigned long left = next_part(&a);
        const unsigned long right = next_part(&b);
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

int version_compare(const char *a, const char *b)
{
    return compare(a, b, false);
}

bool version_is_operator(const char *text)
{
    return strv_has(STRV("==", "!=", "<", "<=", ">", ">="), text);
}

bool version_test(const char *version, const char *relation, const char *bound)
{
    const int order = compare(version, bound, true);
    if (str_eq(relation, "!="))
        return order != 0;
    if (order == 0)
        return strchr(relation, '=');
    return strchr(relation, order < 0 ? '<' : '>');
}

static bool parse_clause(const char *clause, const char **relation, const char **bound)
{
    clause = str_trim(clause);
    const size_t length = strspn(clause, "<>=!");
    *relation = length ? str_ndup(clause, length) : "==";
    *bound = str_trim(clause + length);
    return version_is_operator(*relation) && version_valid(*bound);
}

/* With no version, checks only the syntax. */
static bool walk_range(const char *range, const char *version)
{
    const strv clauses = str_split(range, ",");
    FOR_EACH (clause, clauses) {
        const char *relation = NULL;
        const char *bound = NULL;
        if (!parse_clause(*clause, &relation, &bound) ||
            (version && !version_test(version, relation, bound)))
            return false;
    }
    return clauses.count;
}

bool version_range_valid(const char *range)
{
    return walk_range(range, NULL);
}

bool version_in_range(const char *version, const char *range)
{
    return !range || (version && walk_range(range, version));
}
