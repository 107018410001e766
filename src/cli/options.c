/* Reading the command line. */
#include "base/secret.h"
#include "base/typed.h"
#include "cli/table.h"

#include <ctype.h>
#include <string.h>

/* Any command's, because options may come first. Only those of `command` are suggested. */
static const struct option *find_option(const char *name, const struct command *command,
                                        struct error *err)
{
    strv names = command ? (strv){0} : STRV("--help", "--version");
    for (const struct option *option = option_table; option->name; option++) {
        if (str_eq(option->name, name) || str_eq(option->short_name, name))
            return option;
        if (!command || option->commands & command->id)
            strv_add_new(&names, option->name);
    }
    error_set(err, ERROR_INPUT,
              str_guess(name, names)
                  ?: str_fmt("See 'clsetup %s%s--help'.", command ? command->name : "",
                             command ? " " : ""),
              "unknown option '%s'", name);
    return NULL;
}

static const struct command *find_command(const char *name, struct error *err)
{
    const char *meant = name;
    strv names = STRV("--version");
    for (const struct command *command = command_table; command->name; command++) {
        if (str_eq(command->name, name))
            return command;
        if (strv_has(str_split(command->guesses, " "), name))
            meant = command->name;
        PUSH(names, command->name);
    }
    error_set(err, ERROR_INPUT, str_guess(meant, names) ?: "'clsetup --help' lists the commands.",
              "unknown command '%s'", name);
    return NULL;
}

bool option_repeats(const struct option *option)
{
    return option->type == OPTION_LIST || option->type == OPTION_PATHS;
}

/* As is usual, the last counts, so that an alias can be overruled. But of two files to read or
 * write, people expect both. */
static bool replace(const struct option *option, const char *before, const char *value,
                    struct options *options, struct error *err)
{
    if (!before || str_eq(before, value))
        return true;
    if (str_starts(option->operand.name, "FILE"))
        return FAIL(err, ERROR_INPUT, "Give one.", "%s is given twice: %s and %s", option->name,
                    before, value);
    PUSH(options->warnings,
         str_fmt("%s is given twice: %s counts, and %s does not", option->name, value, before));
    return true;
}

static bool store(const struct option *option, const char *value, struct options *options,
                  struct error *err)
{
    void *member = (char *)options + option->offset;
    if (option->type == OPTION_FLAG) {
        *(bool *)member = true;
        return !value || FAIL(err, ERROR_INPUT, NULL, "%s takes no value", option->name);
    }
    if (!value || !*value || str_starts(value, "--"))
        return FAIL(err, ERROR_INPUT, str_fmt("Write %s %s.", option->name, option->operand.name),
                    "%s needs a value", option->name);
    /* Receipts are JSON, and an .icd file is one line. */
    if (!json_string(value) || strpbrk(value, "\r\n"))
        return FAIL(err, ERROR_INPUT, NULL, "%s needs one line of UTF-8 text", option->name);
    if (option->type == OPTION_COUNT) {
        const char *before = *(long *)member ? str_fmt("%ld", *(long *)member) : NULL;
        if (!str_to_long(value, member) || *(long *)member == 0)
            return FAIL(err, ERROR_INPUT, NULL, "%s needs a number above 0, not '%s'", option->name,
                        value);
        return replace(option, before, value, options, err);
    }
    enum option_type type = option->type;
    /* Taken for a path, its password would be shown. */
    if (type == OPTION_PATH_OR_ADDRESS && str_match(value, "^[^/:]+:[^/\\].*@").count)
        return FAIL(err, ERROR_INPUT, "Start a URL with https://, and such a path with ./",
                    "%s has a login, but is not a URL", option->name);
    if (type == OPTION_PATH_OR_ADDRESS)
        type = typed_is_url(value) ? OPTION_ADDRESS : OPTION_PATH;
    if (type == OPTION_ADDRESS)
        value = secret_escape(value);
    if ((type == OPTION_PATH || type == OPTION_PATHS) && !typed_path(value, &value, err))
        return FAIL(err, ERROR_INPUT, err->hint, "%s: %s", option->name, err->message);
    if (option_repeats(option)) {
        PUSH(*(strv *)member, value);
        return true;
    }
    const char *before = *(const char **)member;
    *(const char **)member = value;
    return replace(option, before, value, options, err);
}

/* The same, for each key of --set. */
static void note_settings(struct options *options)
{
    json_t *last = json_object();
    FOR_EACH (setting, options->settings) {
        const char *key = str_lower(str_ndup(*setting, strcspn(*setting, "=")));
        const char *before = json_text_at(last, key);
        if (before && !str_eq(before, *setting))
            PUSH(options->warnings,
                 str_fmt("--set %s counts, and --set %s does not", *setting, before));
        json_object_set_new(last, key, json_string(*setting));
    }
}

/* Takes the option at `*at`, and its value if that is the next argument. */
static const struct option *take_option(strv args, size_t *at, const struct command *command,
                                        struct options *options, struct error *err)
{
    const char *arg = args.items[*at];
    /* A value may follow a short name at once, as in -j4, but "-yes" is a slip for "--yes". */
    const bool is_short = arg[1] && arg[1] != '-' && !isalpha((unsigned char)arg[2]);
    const size_t length = is_short ? 2 : strcspn(arg, "=");
    const struct option *option = find_option(str_ndup(arg, length), command, err);
    if (!option)
        return NULL;
    const char *value = arg[length] ? arg + length + (arg[length] == '=') : NULL;
    if (!value && option->type != OPTION_FLAG && *at + 1 < args.count)
        value = args.items[++*at];
    return store(option, value, options, err) ? option : NULL;
}

/* OpenCL's statuses are negative. */
static bool is_argument(const struct command *command, const char *word)
{
    return *word != '-' ||
           (command->id == EXPLAIN && (!word[1] || isdigit((unsigned char)word[1])));
}

bool options_parse(strv args, const struct command **command, struct options *options,
                   struct error *err)
{
    VEC(const struct option *) given = {0};
    for (size_t i = 0; i < args.count; i++) {
        const bool dashes = str_eq(args.items[i], "--");
        const bool argument = *command && is_argument(*command, args.items[i]);
        /* The options after a program's name are that program's. */
        if (dashes || (argument && (*command)->id == RUN)) {
            options->arguments = strv_concat(
                options->arguments, strv_from(args.items + i + dashes, args.count - i - dashes));
            break;
        }
        if (argument && (*command)->id == DOCTOR)
            return FAIL(err, ERROR_INPUT,
                        str_fmt("To watch it run: clsetup doctor -- %s\nFor what it needs: clsetup "
                                "doctor --for APP",
                                strv_command(strv_from(args.items + i, args.count - i))),
                        "doctor takes a program only after '--', but got '%s'", args.items[i]);
        if (argument) {
            PUSH(options->arguments, args.items[i]);
        } else if (args.items[i][0] == '-') {
            PUSH(given, take_option(args, &i, *command, options, err));
            if (!given.items[given.count - 1])
                return false;
        } else if (str_eq(args.items[i], "help")) {
            options->help = true;
        } else if (!(*command = find_command(args.items[i], err))) {
            return false;
        }
    }
    if (!*command)
        return true;
    note_settings(options);
    const char *hint = str_fmt("See 'clsetup %s --help'.", (*command)->name);
    FOR_EACH (option, given)
        if (!(((*option)->commands | (*option)->tolerated) & (*command)->id))
            return FAIL(err, ERROR_INPUT, hint, "%s has no option %s", (*command)->name,
                        (*option)->name);
    if ((*command)->id & (INSTALL | PLAN))
        hint = str_fmt("To install an archive, write --from before it. %s", hint);
    return !options->arguments.count || (*command)->operand.name ||
           FAIL(err, ERROR_INPUT, hint, "%s takes no argument, but got '%s'", (*command)->name,
                options->arguments.items[0]);
}
