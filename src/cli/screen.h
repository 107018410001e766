/* Progress and errors, on standard error. */
#pragma once

#include "cli/cli.h"

/* Shows the journal's events as the options ask. */
void screen_watch(struct journal *journal, const struct options *options);
void screen_error(const struct error *err);

/* Prints words in lines of 80 columns: the first starts with `lead`, the others with `indent`. */
void print_wrapped(FILE *out, const char *lead, const char *indent, strv words);
void print_paragraph(FILE *out, const char *lead, const char *text);
/* The same, unless it is indented: a list, or a command to paste, must not be folded. */
void print_line(FILE *out, const char *lead, const char *text);
/* Prints such lines on standard output, unless that is for JSON. */
void screen_tell(const struct options *options, strv lines);
