/* Seeded choices. $SEED gives another sequence. */
#pragma once

#include "base/str.h"

void random_start(void);
/* From 0 to `count` - 1. */
int random_below(int count);
/* One of the words of a text. */
const char *random_word(const char *words);
