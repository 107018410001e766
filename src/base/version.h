/* Dotted versions, and ranges such as ">=14, <19, !=17". */
#pragma once

#include <stdbool.h>

/* Numbers with dots between them, and nothing else. */
bool version_valid(const char *text);
/* The first dotted number in `text` ("cmake version 3.25.1"), or NULL. */
const char *version_find(const char *text);
const char *version_major(const char *version);
/* Below, at or above zero. Missing parts count as 0, and a suffix such as "git" is ignored. */
int version_compare(const char *a, const char *b);

bool version_is_operator(const char *text);
/* Compares only as many parts as `bound` has: 18.1.3 is "== 18" and "<= 18". */
bool version_test(const char *version, const char *relation, const char *bound);

bool version_range_valid(const char *range);
/* A NULL range allows everything. A bare version means "==". */
bool version_in_range(const char *version, const char *range);
