/* The commands and options. Parsing, help and completions all read these two tables. */
#pragma once

#include "cli/cli.h"

enum command_id {
    DETECT = 1 << 0,
    PLAN = 1 << 1,
    INSTALL = 1 << 2,
    VERIFY = 1 << 3,
    ENV = 1 << 4,
    RUN = 1 << 5,
    STATUS = 1 << 6,
    ROLLBACK = 1 << 7,
    UNINSTALL = 1 << 8,
    DOCTOR = 1 << 9,
    EXPLAIN = 1 << 10,
    COMPILE = 1 << 11,
    BENCH = 1 << 12,
    FETCH = 1 << 13,
    COMPLETIONS = 1 << 14,
    EXPORT = 1 << 15,
};

/* What follows a command or an option. */
struct operand {
    const char *name;    /* NULL: nothing. DIR, FILE or PROGRAM in it has a shell offer those */
    strv (*words)(void); /* for a shell to offer; may be NULL */
};

struct example {
    const char *arguments, *does;
};

struct command {
    const char *name;
    enum command_id id;
    command_fn *run;
    const char *summary;
    struct example examples[5]; /* fewer, so that zeros follow */
    struct operand operand;
    const char *guesses; /* what people type who mean it, with spaces between */
};

enum option_type {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_PATH,
    OPTION_PATHS,
    OPTION_ADDRESS,
    OPTION_PATH_OR_ADDRESS,
    OPTION_LIST,
    OPTION_COUNT,
};

struct option {
    const char *name, *short_name;
    struct operand operand;
    enum option_type type;
    size_t offset;
    const char *help;
    unsigned commands;  /* that list it */
    unsigned tolerated; /* that take it too, so that one set of options serves them all */
};

/* Both end with a NULL name. */
extern const struct command command_table[];
extern const struct option option_table[];

/* Whether each value counts, and not only the last. */
bool option_repeats(const struct option *option);
/* Finds the command, which stays NULL if there is none, and its options. */
bool options_parse(strv args, const struct command **command, struct options *options,
                   struct error *err);
/* For all commands if `command` is NULL. */
void help_print(const struct command *command);
strv completion_shells(void);
