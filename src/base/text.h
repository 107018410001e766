/* Foreign text, made fit to store and to show. */
#pragma once

#include "base/str.h"

/* Without the bytes that are not UTF-8. */
const char *text_valid(const char *text);
/* That, with a space for each character that steers a terminal or turns the direction of writing.
 * Tabs and line ends are among them. */
const char *text_printable(const char *text);
/* JSON with such characters as escapes. */
const char *text_printable_json(const char *json);
/* For a screen or a log: printable, and without secrets. */
const char *text_shown(const char *text);
