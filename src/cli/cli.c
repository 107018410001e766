#include "cli/cli.h"

#include "base/interrupt.h"
#include "base/secret.h"
#include "base/text.h"
#include "cli/table.h"
#include "terminal/findings.h"
#include "terminal/progress.h"
#include "terminal/screen.h"

#include <errno.h>

static void report(struct context *context, struct error *err)
{
    findings_explain_failure(context, err);
    err->log = context->journal.log_path;
    if (context->journal.log)
        fprintf(context->journal.log, "\nerror: %s\n", text_shown(err->message));
    screen_error(err);
    json_object_set_new(context->json, "error",
                        json_pack("{s:o, s:o, s:o, s:o}", "message", json_of_text(err->message),
                                  "hint", json_of_text(err->hint ?: ""), "details",
                                  json_of_texts(err->details), "log", json_of_text(err->log)));
}

static bool dispatch(strv args, struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    static const struct command overview = {.run = command_overview};
    const struct command *command = args.count ? NULL : &overview;
    if (!command && !options_parse(args, &command, &context->options, err)) {
        context->options.json = strv_has(args, "--json");
        return false;
    }
    if (options->help || options->version) {
        context->options.json = false;
        if (options->help)
            help_print(command);
        else
            puts("clsetup " VERSION);
        return true;
    }
    if (!command) {
        if (!options->json)
            help_print(NULL);
        return FAIL(err, ERROR_INPUT, NULL, "no command was given");
    }
    /* A package is built with this one, perhaps by a user with no home. */
    if (command->id == COMPLETIONS)
        return command->run(context, err);
    /* A user's program gets the variables as they are. */
    if (!(command->id & (RUN | DOCTOR) && options->arguments.count))
        secret_escape_proxies();
    interrupt_catch();
    progress_watch(&context->journal, options);
    FOR_EACH (warning, options->warnings)
        print_paragraph(stderr, "warning: ", *warning);
    const bool changes =
        (command->id & (INSTALL | ROLLBACK | UNINSTALL) || options->fix) && !options->dry_run;
    const bool writes = command->id & (INSTALL | VERIFY | FETCH) && !options->dry_run;
    /* `sudo clsetup run` asks for a program that runs as root. */
    return (command->id == RUN || caller_become(context, changes, err)) &&
           places_choose(context, writes, err) &&
           (options->if_changed || places_leave_windows(context, writes, err)) &&
           command->run(context, err);
}

int cli_main(strv args)
{
    struct context context = {.json = json_object()};
    struct error err = {0};
    const bool ok = dispatch(args, &context, &err);
    helper_stop(&context.helper);
    if (!ok)
        report(&context, &err);
    if (context.options.json)
        puts(text_printable_json(
            json_dumps(secret_hide_json(context.json), JSON_INDENT(2) | JSON_REAL_PRECISION(6))));
    if (fflush(stdout) != 0 && ok) {
        if (errno != EPIPE) /* as under `| head` */
            perror("clsetup: cannot write the output");
        return ERROR_FAILED;
    }
    return ok ? 0 : (int)err.kind;
}
