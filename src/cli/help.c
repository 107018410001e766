#include "cli/table.h"
#include "terminal/screen.h"

static void print_commands(void)
{
    puts("clsetup makes OpenCL work on NVIDIA GPUs under WSL2.\n");
    printf("%s clsetup COMMAND [OPTION...]\n\n", paint(stdout, BOLD, "Usage:"));
    for (const struct command *command = command_table; command->name; command++)
        print_paragraph(stdout, str_fmt("  %-13s", command->name), command->summary);
    puts("\nStart with 'clsetup install', or with 'clsetup doctor' if you have an error.\n"
         "'clsetup' alone says whether OpenCL works here. --version prints the version.\n"
         "'clsetup COMMAND --help' has the options and examples.");
}

void help_print(const struct command *command)
{
    if (!command) {
        print_commands();
        return;
    }
    const char *usage =
        str_fmt("clsetup %s [OPTION...] %s", command->name, command->operand.name ?: "");
    printf("%s.\n\n%s %s\n\n", command->summary, paint(stdout, BOLD, "Usage:"), str_trim(usage));
    tip_list examples = {0};
    for (const struct example *example = command->examples; example->does; example++)
        PUSH(examples, {str_trim(str_fmt("clsetup %s %s", command->name, example->arguments)),
                        example->does});
    print_tips("Examples:", examples);
    printf("\n%s\n", paint(stdout, BOLD, "Options:"));
    for (const struct option *option = option_table; option->name; option++) {
        const char *names =
            str_fmt("%s%s%s %s", option->short_name ?: "", option->short_name ? ", " : "",
                    option->name, option->operand.name ?: "");
        if (option->commands & command->id)
            print_paragraph(stdout, str_fmt("  %-23s", names), option->help);
    }
}
