/* Text for people: folded and coloured on a terminal, and whole plain lines anywhere else.
 * All of it passes through text_shown(). */
#pragma once

#include "context/context.h"

/* The values are the terminal's own codes. */
enum colour {
    BOLD = 1,
    FAINT = 2,
    RED = 31,
    GREEN = 32,
    YELLOW = 33,
    CYAN = 36,
};

/* Whether the cursor can be moved there. */
bool screen_is_live(FILE *out);
/* Adds no colour in a pipe, and under NO_COLOR. */
const char *paint(FILE *out, enum colour colour, const char *text);
/* The columns that text may fill: one less than the terminal has, and at most 79. */
size_t screen_width(FILE *out);
size_t screen_height(FILE *out);
/* In characters. */
size_t text_width(const char *text);

/* Folds the text under its own start. Returns the number of rows that it took on a terminal. */
size_t print_paragraph(FILE *out, const char *lead, const char *text);
/* Folds a command between its words, so that it can still be pasted. */
void print_shell_words(FILE *out, const char *lead, strv words);
/* Prints lines on standard output, unless that is for JSON. An indented one is not folded. */
void screen_tell(const struct options *options, strv lines);
void screen_error(const struct error *err);
/* Fails unless the user answers yes. */
bool screen_ask(const char *question, struct error *err);

struct tip {
    const char *command, *does;
};
typedef VEC(struct tip) tip_list;
/* On standard output. Each line can be pasted whole. */
void print_tips(const char *heading, tip_list tips);
