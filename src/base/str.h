/* Strings and lists of strings. Results live in the arena. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <time.h>

#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

typedef VEC(const char *) strv;

char *str_fmt(const char *format, ...) PRINTF(1, 2) __attribute__((returns_nonnull));
char *str_vfmt(const char *format, va_list args) PRINTF(1, 0) __attribute__((returns_nonnull));
char *str_ndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *str_dup(const char *text) __attribute__((returns_nonnull));
char *str_trim(const char *text);
char *str_lower(const char *text);
/* Takes off one pair of matching quotes. */
const char *str_unquote(const char *text);
char *str_replace(const char *text, const char *from, const char *to);

/* Whether this byte of UTF-8 is not the first of its character. */
bool continues_character(char byte);

/* These five are false when `text` is NULL. */
bool str_eq(const char *text, const char *other);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
bool str_has(const char *text, const char *part);
bool str_glob(const char *text, const char *pattern);

/* The match of an extended regular expression, then its groups; empty without a match. */
strv str_match(const char *text, const char *pattern);
/* The same, of the first line that matches. */
strv str_match_line(const char *text, const char *pattern);
/* True if `text` is 1 to 15 digits, which leaves room for sums and for a change of unit. */
bool str_to_long(const char *text, long *number);
/* The same after an optional minus sign. */
bool str_to_signed(const char *text, long *number);
/* "2.5 MB" */
const char *str_size(long bytes);
/* "12.5", "4620" */
const char *str_rate(double value);
/* "2026-01-31T12:00:00Z" */
const char *str_time(time_t moment);
/* `text` as one word of a shell command, for people to read and paste. */
const char *str_quote(const char *text);
/* "Did you mean ...?" for those of `choices` that `word` is most likely a slip for, or NULL. */
const char *str_guess(const char *word, strv choices);
/* That, or else a list of them all. */
const char *str_suggest(const char *word, strv choices);

/* Splits at any of `separators` and drops empty parts. NULL gives an empty list. */
strv str_split(const char *text, const char *separators);
strv strv_from(const char *const *items, size_t count);
#define STRV(...) strv_from((const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))
strv strv_concat(strv first, strv second);
/* `first`, then those of `second` that are new. */
strv strv_union(strv first, strv second);
bool strv_has(strv list, const char *text);
bool strv_has_all(strv list, strv texts);
/* True if `text` matches one of the glob `patterns`. */
bool strv_glob(strv patterns, const char *text);
void strv_add_new(strv *list, const char *text);
char *strv_join(strv list, const char *separator);
/* An argv as a command to paste. */
const char *strv_command(strv argv);
