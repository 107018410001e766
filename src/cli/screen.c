#include "cli/screen.h"

#include "base/env.h"

#include <string.h>
#include <unistd.h>

enum {
    WIDTH = 79,
    PLAIN_REPORTS = 4, /* progress lines for each step, where a line cannot be redrawn */
};

static struct {
    bool terminal, verbose, quiet;
    bool line_open; /* a progress line waits to be overwritten */
    double started;
    long shown; /* the part of the step that was last reported */
} screen;

void print_wrapped(FILE *out, const char *lead, const char *indent, strv words)
{
    size_t column = strlen(lead);
    fputs(lead, out);
    FOR_EACH (word, words) {
        if (word != words.items && column + 1 + strlen(*word) > WIDTH) {
            fprintf(out, "\n%s", indent);
            column = strlen(indent);
        } else if (word != words.items) {
            fputc(' ', out);
            column++;
        }
        fputs(*word, out);
        column += strlen(*word);
    }
    fputc('\n', out);
}

void print_paragraph(FILE *out, const char *lead, const char *text)
{
    /* A pipe gets whole lines, which can be searched. */
    if (isatty(fileno(out)))
        print_wrapped(out, lead, str_fmt("%*s", (int)strlen(lead), ""), str_split(text, " "));
    else
        fprintf(out, "%s%s\n", lead, text);
}

void print_line(FILE *out, const char *lead, const char *text)
{
    if (*text == ' ')
        fprintf(out, "%s\n", text);
    else
        print_paragraph(out, lead, text);
}

void screen_tell(const struct options *options, strv lines)
{
    if (!options->json)
        FOR_EACH (line, lines)
            print_line(stdout, "", *line);
    fflush(stdout);
}

static void close_line(void)
{
    if (screen.line_open)
        fputs("\r\033[K", stderr);
    screen.line_open = false;
}

static void show_progress(const struct event *event)
{
    const long parts = screen.terminal ? 1000 : PLAIN_REPORTS;
    const long part = event->total > 0 ? parts * event->done / event->total : 0;
    if (part == screen.shown)
        return;
    screen.shown = part;
    close_line();
    if (str_eq(event->text, "bytes"))
        fprintf(stderr, "    %s of %s", str_size(event->done), str_size(event->total));
    else
        fprintf(stderr, "    %ld of %ld", event->done, event->total);
    screen.line_open = screen.terminal;
    if (!screen.terminal)
        fputc('\n', stderr);
}

static void observe(void *context, const struct event *event)
{
    if (screen.quiet && event->kind != EVENT_WARNING)
        return;
    if (event->kind == EVENT_PROGRESS && !screen.verbose)
        show_progress(event);
    if (event->kind == EVENT_PROGRESS || (event->kind == EVENT_OUTPUT && !screen.verbose))
        return;
    close_line();
    const double elapsed = clock_seconds() - screen.started;
    if (event->kind == EVENT_BEGIN) {
        screen.started = clock_seconds();
        screen.shown = 0;
        print_paragraph(stderr, "==> ", event->text);
    } else if (event->kind == EVENT_OUTPUT) {
        fprintf(stderr, "    %s\n", event->text);
    } else if (event->kind != EVENT_END) {
        print_paragraph(stderr, event->kind == EVENT_WARNING ? "    warning: " : "    ",
                        event->text);
    } else if (elapsed >= 1) {
        fprintf(stderr, "    done in %.0f s\n", elapsed);
    }
}

void screen_watch(struct journal *journal, const struct options *options)
{
    screen.terminal = isatty(STDERR_FILENO) && !str_eq(env_value("TERM"), "dumb");
    screen.verbose = options->verbose;
    screen.quiet = options->quiet;
    journal->observe = observe;
}

void screen_error(const struct error *err)
{
    fflush(stdout);
    close_line();
    print_paragraph(stderr, "error: ", err->message);
    FOR_EACH (detail, err->details)
        fprintf(stderr, "  | %s\n", *detail);
    const strv hints = str_split(err->hint, "\n");
    FOR_EACH (hint, hints)
        print_line(stderr, "hint: ", *hint);
    if (err->log)
        fprintf(stderr, "log: %s\n", err->log);
}
