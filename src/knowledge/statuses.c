/* Spotting a status: by its name, or by a number that the words around it make one. */
#include "knowledge/spot.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    REACH = 200,
    NEARBY = 800, /* bytes, across lines */
    WORD_LIMIT = 80,
    UNMISTAKABLE = -1000, /* a known code below this is no errno, count or signal */
};

struct wanted {
    const struct explanation *explanation;
    const struct family *family;
    bool seen, likely;
};

/* A name, or a code as text. */
struct key {
    const char *text;
    struct wanted *wanted;
    bool shortened; /* without the family's prefix */
};
typedef VEC(struct key) key_list;

enum answer {
    NO,
    PROBABLY,
    YES,
};

struct status_search {
    key_list keys;    /* sorted */
    key_list spelled; /* the same, with only the letters of the shortened names, in lower case */
    bool typed;
};

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct key *)a)->text, ((const struct key *)b)->text);
}

struct status_search *statuses_prepare(const struct knowledge *knowledge, bool typed)
{
    struct status_search *search = NEW(struct status_search);
    search->typed = typed;
    FOR_EACH (status, knowledge->statuses) {
        /* A log names success mostly in the test that failed. */
        if (severity_named(status->severity) == SEVERITY_OK)
            continue;
        struct wanted *wanted = NEW(struct wanted);
        *wanted =
            (struct wanted){status, knowledge_family(knowledge, status->family), false, false};
        const char *prefix = wanted->family->prefix;
        const strv names = strv_concat(STRV(status->code, status->rule.label), status->aliases);
        FOR_EACH (name, names) {
            PUSH(search->keys, {*name, wanted, false});
            if (!prefix || !str_starts(*name, prefix))
                continue;
            const char *shortened = *name + strlen(prefix);
            PUSH(search->keys, {shortened, wanted, true});
            if (wanted->family->spelled)
                PUSH(search->spelled, {str_lower(str_replace(shortened, "_", "")), wanted, true});
        }
    }
    if (search->keys.count)
        qsort(search->keys.items, search->keys.count, sizeof(struct key), compare_keys);
    if (search->spelled.count)
        qsort(search->spelled.items, search->spelled.count, sizeof(struct key), compare_keys);
    return search;
}

/* False for a word that is too long to be any of ours. */
static bool copy_word(const char *text, struct span span, char word[WORD_LIMIT])
{
    if (span.end - span.start >= WORD_LIMIT)
        return false;
    *(char *)mempcpy(word, text + span.start, span.end - span.start) = '\0';
    return true;
}

/* A pattern in lower case matches the word in any case. */
static bool is_listed(const struct block *block, struct span span, strv patterns)
{
    char word[WORD_LIMIT];
    char lower[WORD_LIMIT];
    FOR_EACH (pattern, patterns) {
        const bool may = !isalnum((unsigned char)**pattern) ||
                         tolower((unsigned char)**pattern) == block->lower[span.start];
        if (may && copy_word(block->text, span, word) && copy_word(block->lower, span, lower) &&
            (fnmatch(*pattern, word, 0) == 0 || fnmatch(*pattern, lower, 0) == 0))
            return true;
    }
    return false;
}

struct tally {
    size_t words, listed;
};

static struct tally count_words(const struct block *block, struct span part, strv patterns)
{
    struct tally tally = {0};
    for (struct span word = {part.start, part.start}; word.start < part.end;
         word.start = ++word.end) {
        while (word.end < part.end && isalnum((unsigned char)block->text[word.end]))
            word.end++;
        if (word.end > word.start) {
            tally.words++;
            tally.listed += is_listed(block, word, patterns);
        }
    }
    return tally;
}

static bool has_context(const struct block *block, const struct family *family, size_t at)
{
    return count_words(block, block_line(block, at, REACH), family->context).listed;
}

static bool has_context_nearby(const struct block *block, const struct family *family, size_t at)
{
    const struct span around = {at > NEARBY ? at - NEARBY : 0, MIN(at + NEARBY, block->size)};
    return count_words(block, around, family->context).listed;
}

/* The word that only spaces and punctuation part from `at`; it may be empty. */
static struct span word_before(const struct block *block, size_t at)
{
    size_t end = at;
    while (end && at - end < WORD_LIMIT && strchr(" :=()[#'\"", block->text[end - 1]))
        end--;
    size_t start = end;
    while (start && end - start < WORD_LIMIT && isalnum((unsigned char)block->text[start - 1]))
        start--;
    return (struct span){start, end};
}

static enum answer is_status(const struct status_search *search, const struct block *block,
                             const struct family *family, struct span number, long code)
{
    const struct span before = word_before(block, number.start);
    const bool led = is_listed(block, before, family->after);
    const char *rest = block->text + number.end;
    const bool ends_line = strchr("\r\n", rest[strspn(rest, " .)]!")]);
    const bool bracketed = rest[*rest == ' '] == ')';
    /* As in "Failed to create an OpenCL context: -6." */
    const bool concludes =
        code < 0 && (ends_line || bracketed) &&
        strchr(":(!", block->text[before.end + (block->text[before.end] == ' ')]) != NULL;
    const bool unmistakable = code <= UNMISTAKABLE;
    if (!led && !concludes && !unmistakable)
        return NO;
    const struct span line = block_line(block, number.start, REACH);
    if (count_words(block, line, family->unless).listed)
        return NO;
    const struct tally leading =
        count_words(block, (struct span){line.start, number.start}, family->after);
    if (has_context(block, family, number.start)) {
        if (led || unmistakable)
            return YES;
        return leading.listed ? PROBABLY : NO;
    }
    if (led && unmistakable)
        return YES;
    const bool starts_line = led && leading.listed == leading.words;
    if (led && (search->typed || (code < 0 && starts_line && ends_line)))
        return PROBABLY;
    const bool set_off = code < 0 && (starts_line || (ends_line && leading.listed));
    return set_off && has_context_nearby(block, family, number.start) ? PROBABLY : NO;
}

/* The length of the minus sign before `at`. Web pages have Unicode's. */
static size_t minus_before(const char *text, size_t at)
{
    if (at >= 1 && text[at - 1] == '-')
        return 1;
    return at >= 3 && (str_starts(text + at - 3, "\u2212") || str_starts(text + at - 3, "\u2013"))
               ? 3
               : 0;
}

/* Gives a run of digits its sign. False for a part of a version, a date or a name. */
static bool read_number(const char *text, struct span *span, char word[WORD_LIMIT], long *code)
{
    const char *rest = text + span->end;
    const size_t minus = minus_before(text, span->start);
    span->start -= minus;
    const char before = (char)(span->start ? text[span->start - 1] : ' ');
    if (!str_to_long(word, code) || isalnum((unsigned char)before) || strchr("-._/", before) ||
        (*rest && strchr(".-/:", *rest) && isdigit((unsigned char)rest[1])) || *rest == '%')
        return false;
    if (minus)
        *code = -*code;
    else if (*code > INT32_MAX && *code <= UINT32_MAX)
        *code = (int32_t)*code; /* some programs print a status as if it had no sign */
    if (*code < 0)
        snprintf(word, WORD_LIMIT, "%ld", *code);
    return true;
}

static key_list keys_for(key_list keys, const char *text)
{
    key_list found = {keys.count ? bsearch(&(struct key){.text = text}, keys.items, keys.count,
                                           sizeof(struct key), compare_keys)
                                 : NULL,
                      0};
    while (found.items && found.items != keys.items && str_eq(found.items[-1].text, text))
        found.items--;
    while (found.items && found.items + found.count != keys.items + keys.count &&
           str_eq(found.items[found.count].text, text))
        found.count++;
    return found;
}

static void report(struct wanted *wanted, enum answer answer, size_t at, struct spotter spotter)
{
    if (answer == YES || (answer == PROBABLY && !wanted->likely))
        spotter.spotted(spotter.context, wanted->explanation, answer == YES ? CERTAIN : LIKELY, at);
    wanted->seen = answer == YES;
    wanted->likely |= answer == PROBABLY;
}

static enum answer is_shortened_name(const struct status_search *search, const struct block *block,
                                     const struct wanted *wanted, size_t at)
{
    if (has_context(block, wanted->family, at))
        return YES;
    return search->typed || (!wanted->likely && has_context_nearby(block, wanted->family, at))
               ? PROBABLY
               : NO;
}

static void spot_word(const struct status_search *search, const struct block *block,
                      struct span span, struct spotter spotter)
{
    char word[WORD_LIMIT];
    long code = 0;
    const bool numeric = isdigit((unsigned char)block->text[span.start]);
    if (!copy_word(block->text, span, word) ||
        (numeric && !read_number(block->text, &span, word, &code)))
        return;
    const key_list keys = keys_for(search->keys, word);
    FOR_EACH (key, keys) {
        struct wanted *wanted = key->wanted;
        enum answer answer = YES;
        if (wanted->seen)
            continue;
        if (numeric)
            answer = is_status(search, block, wanted->family, span, code);
        else if (key->shortened)
            answer = is_shortened_name(search, block, wanted, span.start);
        report(wanted, answer, span.start, spotter);
    }
}

/* "Out of Resources" and "CLOutOfResourcesException", where no other word stands beside them. */
static void spot_phrase(const struct status_search *search, const struct block *block,
                        struct span span, struct spotter spotter)
{
    char letters[WORD_LIMIT];
    size_t length = 0;
    if (span.end - span.start >= WORD_LIMIT || block->text[span.end] == '_' ||
        (span.start && block->text[span.start - 1] == '_'))
        return;
    for (size_t i = span.start; i < span.end; i++)
        if (block->lower[i] != ' ')
            letters[length++] = block->lower[i];
    letters[length] = '\0';
    /* Other libraries have an InvalidOperationException too. */
    if (str_starts(letters, "cl") && str_ends(letters, "exception"))
        letters[length - strlen("exception")] = '\0';
    const char *name = letters + (str_starts(letters, "cl") ? strlen("cl") : 0);
    const key_list keys = keys_for(search->spelled, name);
    FOR_EACH (key, keys) {
        /* Words are less of a proof than a name is. */
        if (!key->wanted->seen && !key->wanted->likely)
            report(key->wanted,
                   MIN(is_shortened_name(search, block, key->wanted, span.start), PROBABLY),
                   span.start, spotter);
    }
}

void statuses_spot(const struct status_search *search, const struct block *block,
                   struct spotter spotter)
{
    const char *text = block->text;
    for (struct span word = {0}; word.start < block->size; word.start = ++word.end) {
        while (isalnum((unsigned char)text[word.end]) || text[word.end] == '_')
            word.end++;
        /* Every name has a capital letter. */
        const size_t length = word.end - word.start;
        if (length && (isdigit((unsigned char)text[word.start]) ||
                       memcmp(text + word.start, block->lower + word.start, length) != 0))
            spot_word(search, block, word, spotter);
    }
    for (struct span phrase = {0}; phrase.start < block->size; phrase.start = ++phrase.end) {
        while (isalpha((unsigned char)text[phrase.end]) || text[phrase.end] == ' ')
            phrase.end++;
        if (phrase.end > phrase.start + 1)
            spot_phrase(search, block, phrase, spotter);
    }
}
