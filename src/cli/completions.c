#include "cli/table.h"

#include <string.h>

static bool names(const struct operand *operand, const char *kind)
{
    return str_has(operand->name, kind);
}

static const char *words_of(const struct operand *operand)
{
    return operand->words ? strv_join(operand->words(), " ") : "";
}

static strv commands_with(unsigned ids)
{
    strv found = {0};
    for (const struct command *command = command_table; command->name; command++)
        if (command->id & ids)
            PUSH(found, command->name);
    return found;
}

static const char *bash_offer(const struct operand *operand)
{
    const char *more = "";
    if (names(operand, "DIR"))
        more = "; compopt -o dirnames";
    else if (names(operand, "FILE"))
        more = "; compopt -o default";
    else if (names(operand, "KEY="))
        more = "; compopt -o nospace";
    else if (names(operand, "PROGRAM"))
        more = "; kind=(-c); compopt -o default";
    return str_fmt("words=%s%s", str_quote(words_of(operand)), more);
}

static void print_bash(void)
{
    const strv all = commands_with(~0U);
    printf("_clsetup() {\n"
           "    local now=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]}\n"
           "    local word command='' words='' kind=()\n"
           "    # bash splits --option=value into three words.\n"
           "    [[ $last != = ]] || last=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    [[ $now != = ]] || now=\n"
           "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
           "        case $word in %s) command=$word && break ;; esac\n"
           "    done\n"
           "    case $command,$last,$now in\n",
           strv_join(all, " | "));
    for (const struct option *option = option_table; option->name; option++)
        if (option->operand.name)
            printf("    *,%s,*) %s ;;\n", option->name, bash_offer(&option->operand));
    printf("    ,*,-*) words='--help --version' ;;\n    ,*) words='%s' ;;\n", strv_join(all, " "));
    for (const struct command *command = command_table; command->name; command++) {
        strv options = {0};
        for (const struct option *option = option_table; option->name; option++)
            if (option->commands & command->id)
                PUSH(options, option->name);
        const char *offer = str_fmt("words='%s'", strv_join(options, " "));
        if (command->operand.name) {
            printf("    %s,*,-*) %s ;;\n", command->name, offer);
            offer = bash_offer(&command->operand);
        }
        printf("    %s,*) %s ;;\n", command->name, offer);
    }
    puts("    esac\n"
         "    mapfile -t COMPREPLY < <(compgen \"${kind[@]}\" -W \"$words\" -- \"$now\")\n"
         "}\n"
         "complete -F _clsetup clsetup");
}

static const char *zsh_offer(const struct operand *operand)
{
    if (names(operand, "DIR"))
        return "_files -/";
    if (names(operand, "PROGRAM"))
        return "_command_names -e";
    if (!operand->words)
        return names(operand, "FILE") ? "_files" : " ";
    return str_fmt("{compadd%s %s%s}", names(operand, "KEY=") ? " -S ''" : "", words_of(operand),
                   names(operand, "FILE") ? " || _files" : "");
}

static void print_zsh(void)
{
    puts("#compdef clsetup\n_clsetup() {\n    local -a names=(");
    for (const struct command *command = command_table; command->name; command++)
        printf("        %s\n", str_quote(str_fmt("%s:%s", command->name, command->summary)));
    puts("    )\n"
         "    if ((CURRENT == 2)); then\n"
         "        _describe command names || compadd -- --help --version\n"
         "        return\n"
         "    fi\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "    case $words[1] in");
    for (const struct command *command = command_table; command->name; command++) {
        strv specs = {0};
        for (const struct option *option = option_table; option->name; option++) {
            const struct operand *operand = &option->operand;
            if (option->commands & command->id)
                PUSH(specs, str_quote(str_fmt(
                                "%s%s%s[%s]%s", option_repeats(option) ? "*" : "", option->name,
                                operand->name ? "=" : "", option->help,
                                operand->name ? str_fmt(":value:%s", zsh_offer(operand)) : "")));
        }
        if (command->operand.name)
            PUSH(specs, str_quote(str_fmt("*:argument:%s", zsh_offer(&command->operand))));
        printf("    %s) _arguments -S \\\n        %s ;;\n", command->name,
               strv_join(specs, " \\\n        "));
    }
    puts("    esac\n"
         "}\n"
         "# As a file in fpath, this is the function's first call.\n"
         "if [[ $funcstack[1] == _clsetup ]]; then _clsetup; else compdef _clsetup clsetup; fi");
}

static const char *fish_offer(const struct operand *operand)
{
    const char *words = words_of(operand);
    if (names(operand, "DIR"))
        words = "(__fish_complete_directories)";
    else if (names(operand, "PROGRAM"))
        words = "(__fish_complete_command)";
    return str_fmt("%s -a '%s'", names(operand, "FILE") ? "-F" : "-f", words);
}

static void print_fish(void)
{
    const char *first = str_fmt("complete -c clsetup -n 'not __fish_seen_subcommand_from %s'",
                                strv_join(commands_with(~0U), " "));
    printf("complete -c clsetup -f\n%s -l help -l version\n", first);
    for (const struct command *command = command_table; command->name; command++) {
        printf("%s -a %s -d %s\n", first, command->name, str_quote(command->summary));
        if (command->operand.name)
            printf("complete -c clsetup -n '__fish_seen_subcommand_from %s' %s\n", command->name,
                   fish_offer(&command->operand));
    }
    for (const struct option *option = option_table; option->name; option++)
        if (option->commands)
            printf("complete -c clsetup -n '__fish_seen_subcommand_from %s' -l %s -d %s%s\n",
                   strv_join(commands_with(option->commands), " "), option->name + strlen("--"),
                   str_quote(option->help),
                   option->operand.name ? str_fmt(" -r %s", fish_offer(&option->operand)) : "");
}

static const struct {
    const char *name;
    void (*print)(void);
} shells[] = {{"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};

strv completion_shells(void)
{
    strv all = {0};
    for (size_t i = 0; i < COUNT(shells); i++)
        PUSH(all, shells[i].name);
    return all;
}

bool command_completions(struct context *context, struct error *err)
{
    const strv arguments = context->options.arguments;
    if (arguments.count != 1)
        return FAIL(err, ERROR_INPUT, "For example: clsetup completions bash",
                    "completions needs one shell");
    for (size_t i = 0; i < COUNT(shells); i++) {
        if (str_eq(arguments.items[0], shells[i].name)) {
            shells[i].print();
            return true;
        }
    }
    return FAIL(err, ERROR_INPUT, str_suggest(arguments.items[0], completion_shells()),
                "there are no completions for '%s'", arguments.items[0]);
}
