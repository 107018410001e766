/* Each file's tests add themselves to one list. */
#pragma once

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void unit_add(const char *name, CMUnitTestFunction test);

#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        unit_add(#name, name);                                                                     \
    }                                                                                              \
    static void name(void **state)

#define assert_list(list, expected) assert_string_equal(strv_join(list, "|"), expected)
#define assert_has(text, part) assert_true(str_has(text, part))

/* A new folder, which is removed when the tests end. */
const char *unit_dir(void);
/* Writes a file, with the folders above it. */
void unit_file(const char *dir, const char *name, const char *text);
