/* Guessing what a mistyped word was meant to be. */
#include "base/str.h"

#include <string.h>
#include <sys/param.h>

enum {
    MOST_SLIPS = 2,
    MOST_GUESSES = 3,
    LEAST_START = 3, /* letters, for the start of a word to stand for it */
};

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

static const char *letters(const char *word)
{
    return str_lower(word + strspn(word, "-"));
}

static strv nearest_to(const char *word, strv choices)
{
    strv nearest = {0};
    word = letters(word);
    /* With as many slips as letters, nothing of the word is left. */
    size_t least = MIN(MOST_SLIPS, MAX(strlen(word), 1) - 1);
    FOR_EACH (choice, choices) {
        const char *other = letters(*choice);
        size_t distance = edit_distance(word, other);
        if (MIN(strlen(word), strlen(other)) >= LEAST_START &&
            (str_starts(other, word) || str_starts(word, other)))
            distance = MIN(distance, MOST_SLIPS);
        if (distance < least)
            nearest.count = 0;
        if (distance <= least)
            PUSH(nearest, *choice);
        least = MIN(least, distance);
    }
    return nearest;
}

const char *str_guess(const char *word, strv choices)
{
    strv nearest = nearest_to(word, choices);
    nearest.count = MIN(nearest.count, MOST_GUESSES);
    return nearest.count ? str_fmt("Did you mean '%s'?", strv_join(nearest, "' or '")) : NULL;
}

const char *str_suggest(const char *word, strv choices)
{
    return str_guess(word, choices) ?: str_fmt("Use one of: %s.", strv_join(choices, ", "));
}
