#include "terminal/progress.h"

#include "base/text.h"
#include "terminal/screen.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    PLAIN_REPORTS = 4, /* progress lines for each step, where a line cannot be redrawn */
    BAR_WIDTH = 14,
    LEAST_TITLE = 16, /* the bar gives way before the title gets shorter */
};

static const double REDRAW_S = 0.1;

static struct {
    bool live, verbose, quiet;
} mode;

/* The step that runs. */
static struct current {
    const char *title; /* NULL: none */
    double started, drawn;
    size_t rows;     /* from its line down to the cursor */
    int resumptions; /* when it was drawn last */
    struct event count;
    /* A download may go on from the middle, so its speed counts from here. */
    long first_done;
    double first_counted;
    long reported; /* of PLAIN_REPORTS */
} step;

const char *progress_duration(double seconds)
{
    const long whole = (long)seconds;
    return whole < 60 ? str_fmt("%.*f s", whole < 10, whole < 10 ? seconds : (double)whole)
                      : str_fmt("%ld min %02ld s", whole / 60, whole % 60);
}

static const char *amount(void)
{
    const struct event *count = &step.count;
    if (!str_eq(count->text, "bytes"))
        return str_fmt("%ld of %ld", count->done, count->total);
    const double seconds = clock_seconds() - step.first_counted;
    const long bytes = count->done - step.first_done;
    return str_fmt("%s%s%s%s", str_size(count->done), count->total ? " of " : "",
                   count->total ? str_size(count->total) : "",
                   bytes > 0 ? str_fmt(", %s/s", str_size((long)((double)bytes / seconds))) : "");
}

static const char *bar(void)
{
    char *cells = memset(arena_alloc(BAR_WIDTH + 1), '-', BAR_WIDTH);
    memset(cells, '#', MIN(BAR_WIDTH, BAR_WIDTH * step.count.done / step.count.total));
    return str_fmt("[%s]", cells);
}

static const char *shortened(const char *text, size_t width)
{
    if (text_width(text) <= width)
        return text;
    size_t bytes = width - MIN(width, strlen("..."));
    while (bytes && continues_character(text[bytes]))
        bytes--;
    return str_fmt("%.*s%.*s", (int)bytes, text, (int)width, "...");
}

const char *progress_tail(const char *amount, double seconds)
{
    return str_fmt("%s  %5s", amount ? str_fmt(" %s", amount) : "", progress_duration(seconds));
}

/* Notes stand below the step's line, so the cursor goes up to it, and comes back. */
static void draw(enum colour colour, const char *mark, bool running)
{
    /* After Ctrl-Z the shell has written there, and after 'bg' it goes on doing so. */
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    const bool behind = foreground > 0 && foreground != getpgrp();
    if (behind || step.resumptions != interrupt_resumptions())
        step.rows = 0;
    step.resumptions = interrupt_resumptions();
    if (behind && running)
        return;
    const size_t width = screen_width(stderr) - MIN(screen_width(stderr), strlen("  ok  "));
    const bool counts = running && step.count.text;
    const char *tail = progress_tail(counts ? amount() : NULL, clock_seconds() - step.started);
    if (counts && step.count.total &&
        LEAST_TITLE + strlen(" []") + BAR_WIDTH + strlen(tail) < width)
        tail = str_fmt(" %s%s", bar(), tail);
    tail = shortened(tail, width);
    const size_t room = width - strlen(tail);
    const char *title = shortened(step.title, room - MIN(room, 1));
    const char *line = str_fmt("%s  %s%*s%s", paint(stderr, colour, str_fmt("%4s", mark)), title,
                               (int)(room - text_width(title)), "", tail);
    if (step.rows && step.rows < screen_height(stderr)) {
        fprintf(stderr, "\r\033[%zuA%s\033[K\r\033[%zuB", step.rows, line, step.rows);
    } else {
        /* Over any "^C" that the terminal has echoed. */
        fprintf(stderr, "\r%s\n", line);
        step.rows = 1;
    }
    step.drawn = clock_seconds();
}

static void count(const struct event *event)
{
    if (!step.count.text || event->done < step.count.done) {
        step.first_done = event->done;
        step.first_counted = clock_seconds();
    }
    step.count = *event;
    const long part = event->total > 0 ? PLAIN_REPORTS * event->done / event->total : 0;
    if (!mode.live && !mode.verbose && part != step.reported)
        fprintf(stderr, "    %s\n", amount());
    step.reported = part;
}

static void begin(const char *title)
{
    if (mode.live && step.started == 0)
        fputc('\n', stderr);
    /* A step that has steps of its own stays as their heading. */
    if (mode.live && step.title)
        draw(FAINT, "", false);
    step = (struct current){.title = text_shown(title), .started = clock_seconds()};
    if (!mode.live)
        print_paragraph(stderr, "==> ", title);
}

static void end(bool ok)
{
    const double seconds = clock_seconds() - step.started;
    if (step.title && mode.live)
        draw(ok ? GREEN : RED, ok ? "ok" : "FAIL", false);
    else if (step.title && ok && seconds >= 1)
        fprintf(stderr, "    done in %.0f s\n", seconds);
    step.title = NULL;
}

static void observe(void *context, const struct event *event)
{
    const char *indent = mode.live ? "        " : "    ";
    const bool first_count = event->kind == EVENT_PROGRESS && !step.count.text;
    if (mode.quiet && event->kind != EVENT_WARNING)
        return;
    switch (event->kind) {
    case EVENT_BEGIN:
        begin(event->text);
        break;
    case EVENT_END:
    case EVENT_FAILED:
        end(event->kind == EVENT_END);
        break;
    case EVENT_PROGRESS:
        count(event);
        break;
    case EVENT_OUTPUT:
        if (mode.verbose)
            fprintf(stderr, "    %s\n", text_shown(event->text));
        break;
    case EVENT_NOTE:
    case EVENT_WARNING:
        step.rows += print_paragraph(
            stderr, event->kind == EVENT_NOTE ? indent : str_fmt("%swarning: ", indent),
            event->text);
        break;
    case EVENT_TICK:
        break;
    }
    if (mode.live && step.title && (first_count || clock_seconds() > step.drawn + REDRAW_S))
        draw(CYAN, "..", true);
}

void progress_watch(struct journal *journal, const struct options *options)
{
    mode.live = screen_is_live(stderr) && !options->verbose;
    mode.verbose = options->verbose;
    mode.quiet = options->quiet;
    journal->observe = observe;
}

void progress_end(void)
{
    if (mode.live && step.started != 0)
        fputc('\n', stderr);
}
