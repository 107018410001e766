#include "base/fs.h"
#include "cli/cli.h"

#include <ctype.h>
#include <string.h>

static const struct command commands[] = {
    {"install", INSTALL, command_install, "", "Build PoCL, prove that it works, and register it"},
    {"doctor", DOCTOR, command_doctor, "", "Find out why OpenCL does not work, and what to do"},
    {"explain", EXPLAIN, command_explain, " [CODE|NAME|MESSAGE|LOG]",
     "Say what an error code, a message or a log means"},
    {"compile", COMPILE, command_compile, " FILE.cl [-- BUILD-OPTION...]",
     "Build a kernel, and show its errors at their lines"},
    {"bench", BENCH, command_bench, "", "Measure how fast a device computes, copies and compiles"},
    {"plan", PLAN, command_plan, "", "Show what install would do, and why; change nothing"},
    {"detect", DETECT, command_detect, "", "Show what is known of this machine"},
    {"verify", VERIFY, command_verify, "", "Prove that the install still works"},
    {"status", STATUS, command_status, "",
     "List the generations, and say how the active one stands"},
    {"rollback", ROLLBACK, command_rollback, "", "Return to the generation before this one"},
    {"uninstall", UNINSTALL, command_uninstall, "",
     "Remove what clsetup made, and undo its changes"},
    {"env", ENV, command_env, "", "Print the shell lines that show programs only this install"},
    {"run", RUN, command_run, " -- PROGRAM [ARGUMENT...]",
     "Run a program that sees only this install"},
};

enum option_type {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_PATH,
    OPTION_LIST,
    OPTION_COUNT,
};

struct option {
    const char *name, *short_name;
    const char *value; /* its name in the help */
    enum option_type type;
    unsigned commands;
    size_t offset;
    const char *help;
};

enum {
    PLANS = PLAN | INSTALL,
    LOOKS = DETECT | PLANS,
    STORES = LOOKS | VERIFY | STATUS | ROLLBACK | UNINSTALL | ENV | RUN | DOCTOR,
    EVERY = STORES | EXPLAIN | COMPILE | BENCH,
};

#define AT(member) offsetof(struct options, member)

static const struct option table[] = {
    {"--profile", NULL, "NAME|FILE", OPTION_TEXT, PLANS, AT(profile),
     "wsl-nvidia, linux-nvidia, cpu, wsl-intel, or your own"},
    {"--set", NULL, "KEY=VALUE", OPTION_LIST, LOOKS, AT(settings),
     "choose pocl, llvm, cuda or devices yourself"},
    {"--fix", NULL, NULL, OPTION_FLAG, DOCTOR, AT(fix), "show the repairs as a plan, and ask"},
    {"--for", NULL, "APP", OPTION_TEXT, DOCTOR, AT(application),
     "can this application use the devices, and how"},
    {"--report", NULL, NULL, OPTION_FLAG, DOCTOR, AT(report),
     "Markdown for a bug report, without your names"},
    {"--device", NULL, "P:D|NAME", OPTION_TEXT, COMPILE | BENCH, AT(device),
     "by its numbers, its name, gpu or cpu (the first GPU)"},
    {"--options", NULL, "TEXT", OPTION_LIST, COMPILE, AT(build_options),
     "the build options, such as '-DN=4 -cl-std=CL1.2'"},
    {"--save", NULL, "FILE", OPTION_PATH, BENCH, AT(save), "keep this run's figures"},
    {"--compare", NULL, "FILE", OPTION_PATH, BENCH, AT(compare), "show them beside a saved run's"},
    {"--dry-run", NULL, NULL, OPTION_FLAG, PLANS | ROLLBACK | UNINSTALL | DOCTOR, AT(dry_run),
     "only show the plan"},
    {"--yes", "-y", NULL, OPTION_FLAG, STORES, AT(yes),
     "do not ask; accepts any licence in the plan"},
    {"--quick", NULL, NULL, OPTION_FLAG, VERIFY, AT(quick), "leave out PoCL's suite"},
    {"--all", NULL, NULL, OPTION_FLAG, VERIFY, AT(all), "run the whole suite on the CPU too"},
    {"--if-changed", NULL, NULL, OPTION_FLAG, VERIFY, AT(if_changed),
     "the quick checks, and only after a change"},
    {"--rebuild", NULL, NULL, OPTION_FLAG, PLANS, AT(rebuild),
     "make a new generation from the source in any case"},
    {"--to", NULL, "N", OPTION_COUNT, ROLLBACK, AT(to), "this generation, older or newer"},
    {"--user", NULL, NULL, OPTION_FLAG, STORES, AT(user), "an install in your home, for you alone"},
    {"--prefix", NULL, "DIR", OPTION_PATH, STORES, AT(prefix), "the store (/opt/clsetup)"},
    {"--vendors", NULL, "DIR", OPTION_PATH, STORES | COMPILE | BENCH, AT(vendors),
     "where the .icd goes (/etc/OpenCL/vendors)"},
    {"--cache", NULL, "DIR", OPTION_PATH, STORES, AT(cache), "downloads (~/.cache/clsetup)"},
    {"--recipes", NULL, "DIR", OPTION_LIST, LOOKS | VERIFY | DOCTOR, AT(recipes),
     "recipes of your own"},
    {"--offline", NULL, NULL, OPTION_FLAG, PLANS | VERIFY, AT(offline), "use no network"},
    {"--mirror", NULL, "URL|distro", OPTION_TEXT, PLANS, AT(mirror),
     "download only from there; distro is Debian's apt"},
    {"--no-verify", NULL, NULL, OPTION_FLAG, PLANS, AT(no_verify),
     "for an image: needs no GPU, and proves nothing"},
    {"--accept-failure", NULL, "TEST", OPTION_LIST, PLANS | VERIFY, AT(accepted),
     "go on although this test of PoCL's suite fails"},
    {"--jobs", "-j", "N", OPTION_COUNT, PLANS | VERIFY, AT(jobs),
     "compilers at once (by cores and memory)"},
    {"--sysroot", NULL, "DIR", OPTION_PATH, LOOKS | DOCTOR, AT(sysroot),
     "look at DIR as if it were /"},
    {"--facts", NULL, "FILE", OPTION_PATH, PLANS, AT(facts),
     "plan for the machine that detect --json described"},
    {"--json", NULL, NULL, OPTION_FLAG, EVERY, AT(json), "print one JSON object"},
    {"--verbose", "-v", NULL, OPTION_FLAG, EVERY, AT(verbose), "show every command's output"},
    {"--quiet", "-q", NULL, OPTION_FLAG, EVERY, AT(quiet), "show no progress"},
    {"--help", "-h", NULL, OPTION_FLAG, EVERY, AT(help), "show this"},
};

static const struct option *find_option(const char *name, struct error *err)
{
    strv names = {0};
    for (size_t i = 0; i < COUNT(table); i++) {
        if (str_eq(table[i].name, name) || str_eq(table[i].short_name, name))
            return &table[i];
        PUSH(names, table[i].name);
    }
    error_set(err, ERROR_INPUT, str_suggest(name, names), "unknown option '%s'", name);
    return NULL;
}

static const struct command *find_command(const char *name, struct error *err)
{
    strv names = {0};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (str_eq(commands[i].name, name))
            return &commands[i];
        PUSH(names, commands[i].name);
    }
    error_set(err, ERROR_INPUT, str_suggest(name, names), "unknown command '%s'", name);
    return NULL;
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
        return FAIL(err, ERROR_INPUT, str_fmt("Write %s %s.", option->name, option->value),
                    "%s needs a value", option->name);
    /* Receipts are JSON, and an .icd file is one line. */
    if (!json_string(value) || strpbrk(value, "\r\n"))
        return FAIL(err, ERROR_INPUT, NULL, "%s needs one line of UTF-8 text", option->name);
    if (option->type == OPTION_COUNT)
        return (str_to_long(value, member) && *(long *)member > 0) ||
               FAIL(err, ERROR_INPUT, NULL, "%s needs a number above 0, not '%s'", option->name,
                    value);
    if (option->type == OPTION_LIST)
        PUSH(*(strv *)member, value);
    else
        *(const char **)member = option->type == OPTION_PATH ? path_absolute(value) : value;
    return true;
}

/* Takes the option at `*at`, and its value if that is the next argument. */
static const struct option *take_option(strv args, size_t *at, struct options *options,
                                        struct error *err)
{
    const char *arg = args.items[*at];
    const size_t length = str_starts(arg, "--") ? strcspn(arg, "=") : strnlen(arg, 2);
    const struct option *option = find_option(str_ndup(arg, length), err);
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
        if (argument) {
            PUSH(options->arguments, args.items[i]);
        } else if (args.items[i][0] == '-') {
            PUSH(given, take_option(args, &i, options, err));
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
    const char *hint = str_fmt("See 'clsetup %s --help'.", (*command)->name);
    FOR_EACH (option, given)
        if (!((*option)->commands & (*command)->id))
            return FAIL(err, ERROR_INPUT, hint, "%s has no option %s", (*command)->name,
                        (*option)->name);
    return !options->arguments.count || *(*command)->arguments ||
           FAIL(err, ERROR_INPUT, hint, "%s takes no argument, but got '%s'", (*command)->name,
                options->arguments.items[0]);
}

void options_help(const struct command *command)
{
    if (!command) {
        puts("clsetup makes OpenCL work on NVIDIA GPUs under WSL2.\n\n"
             "Usage: clsetup COMMAND [OPTION...]\n");
        for (size_t i = 0; i < COUNT(commands); i++)
            printf("  %-11s%s\n", commands[i].name, commands[i].summary);
        puts("\nStart with 'clsetup install', or with 'clsetup doctor' if you have an error.\n"
             "'clsetup COMMAND --help' lists the options.");
        return;
    }
    printf("%s.\n\nUsage: clsetup %s [OPTION...]%s\n\n", command->summary, command->name,
           command->arguments);
    for (size_t i = 0; i < COUNT(table); i++)
        if (table[i].commands & command->id)
            printf("  %-23s%s\n", str_fmt("%s %s", table[i].name, table[i].value ?: ""),
                   table[i].help);
}
