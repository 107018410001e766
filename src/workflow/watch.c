/* `doctor -- COMMAND`: the run itself. */
#include "base/env.h"
#include "base/fs.h"
#include "doctor/fit.h"
#include "knowledge/explain.h"
#include "terminal/screen.h"
#include "workflow/inspection.h"

#include <unistd.h>

struct listener {
    struct scan *scans[2];
    bool in_line; /* the last output did not end its line */
};

static void on_output(void *context, int stream, const char *bytes, size_t size)
{
    struct listener *listener = context;
    scan_feed(listener->scans[stream], bytes, size);
    listener->in_line = bytes[size - 1] != '\n';
}

static void on_linger(void *context)
{
    print_paragraph(
        stderr, "clsetup: ",
        "The command has ended, but what it started still runs. Ctrl-C stops the wait.");
}

static const char *application_of(const struct context *context, const char *program)
{
    struct application application;
    return application_find(context->config, context->options.application ?: program, &application,
                            &(struct error){0})
               ? application.name
               : NULL;
}

bool inspection_watch(struct context *context, const struct knowledge *knowledge,
                      struct watched_program *program, struct error *err)
{
    const struct options *options = &context->options;
    const bool answers_on_stdout = options->json || options->report;
    struct listener listener = {{scan_start(knowledge, false), scan_start(knowledge, false)},
                                false};
    struct watch *watch = NEW(struct watch);
    const struct relay relay = {
        .argv = options->arguments,
        .env = options->vendors ? env_with_vendors(env_current(), options->vendors) : env_current(),
        .out = answers_on_stdout ? STDERR_FILENO : STDOUT_FILENO,
        .on_output = on_output,
        .on_linger = on_linger,
        .context = &listener,
    };
    if (!watch_command(relay, watch, err))
        return false;
    /* Standard output is the program's alone. */
    if (!answers_on_stdout && dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return FAIL_ERRNO(err, "write to", "the standard error");
    fputs(listener.in_line || watch->ending.interrupted ? "\n\n" : "\n", stderr);
    *program = (struct watched_program){
        .watch = watch,
        .said = explain_scans(knowledge, listener.scans, COUNT(listener.scans)),
        .application = application_of(context, watch->program),
        .kernels = path_join(context->places.cache, "kernels"),
    };
    json_object_set_new(
        context->json, "command",
        json_pack("{s:o, s:o, s:b}", "status",
                  watch->ending.status < 0 ? json_null() : json_integer(watch->ending.status),
                  "signal", watch->ending.signal ? json_integer(watch->ending.signal) : json_null(),
                  "interrupted", watch->ending.interrupted));
    return true;
}
