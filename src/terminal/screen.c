#include "terminal/screen.h"

#include "base/env.h"
#include "base/text.h"

#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    USUAL_COLUMNS = 80,
    USUAL_ROWS = 24,
};

bool screen_is_live(FILE *out)
{
    return isatty(fileno(out)) && !str_eq(env_value("TERM"), "dumb");
}

const char *paint(FILE *out, enum colour colour, const char *text)
{
    text = text_shown(text);
    return screen_is_live(out) && !env_value("NO_COLOR")
               ? str_fmt("\033[%dm%s\033[0m", (int)colour, text)
               : text;
}

static struct winsize size_of(FILE *out)
{
    struct winsize size = {0};
    ioctl(fileno(out), TIOCGWINSZ, &size);
    return (struct winsize){.ws_row = size.ws_row ?: USUAL_ROWS,
                            .ws_col = size.ws_col ?: USUAL_COLUMNS};
}

size_t screen_width(FILE *out)
{
    return MIN(size_of(out).ws_col, USUAL_COLUMNS) - 1;
}

size_t screen_height(FILE *out)
{
    return size_of(out).ws_row;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += !continues_character(*text);
    return width;
}

static const char *paint_lead(FILE *out, const char *lead)
{
    static const struct {
        const char *word;
        enum colour colour;
    } leads[] = {{"error:", RED}, {"warning:", YELLOW}, {"licence:", YELLOW}, {"ok:", GREEN},
                 {"note:", CYAN}, {"hint:", CYAN},      {"repair:", CYAN}};
    for (size_t i = 0; i < COUNT(leads); i++)
        if (str_eq(str_trim(lead), leads[i].word))
            return paint(out, leads[i].colour, lead);
    return *lead >= 'A' && *lead <= 'Z' ? paint(out, BOLD, lead) : lead;
}

/* Each line but the last ends with `joint`. */
static size_t print_folded(FILE *out, const char *lead, strv words, const char *joint)
{
    const size_t indent = strlen(lead);
    const size_t width = screen_width(out);
    const size_t columns = size_of(out).ws_col;
    strv lines = {0};
    FOR_EACH (raw, words) {
        const char *word = text_shown(*raw);
        const char *longer =
            lines.count ? str_fmt("%s %s", lines.items[lines.count - 1], word) : NULL;
        if (longer && indent + text_width(longer) + strlen(joint) <= width)
            lines.items[lines.count - 1] = longer;
        else
            PUSH(lines, word);
    }
    fprintf(out, "%s%s\n", paint_lead(out, lead),
            strv_join(lines, str_fmt("%s\n%*s", joint, (int)indent, "")));
    size_t rows = !lines.count;
    FOR_EACH (line, lines)
        rows += (indent + text_width(*line) - 1) / columns + 1;
    return rows;
}

size_t print_paragraph(FILE *out, const char *lead, const char *text)
{
    text = text_shown(text);
    /* A pipe gets whole lines, which can be searched. */
    const bool folds = isatty(fileno(out)) && strlen(lead) + text_width(text) > screen_width(out);
    return print_folded(out, lead, folds ? str_split(text, " ") : STRV(text), "");
}

void print_shell_words(FILE *out, const char *lead, strv words)
{
    print_folded(out, lead, isatty(fileno(out)) ? words : STRV(strv_join(words, " ")), " \\");
}

/* A list, or a command to paste, must not be folded. */
static void print_line(FILE *out, const char *lead, const char *text)
{
    if (*text == ' ')
        fprintf(out, "%s\n", text_shown(text));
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

void screen_error(const struct error *err)
{
    fflush(stdout);
    print_paragraph(stderr, "error: ", err->message);
    FOR_EACH (detail, err->details)
        print_paragraph(stderr, "  | ", *detail);
    const strv hints = str_split(err->hint, "\n");
    FOR_EACH (hint, hints)
        print_line(stderr, "hint: ", *hint);
    if (err->log)
        fprintf(stderr, "log: %s\n", text_shown(err->log));
}

bool screen_ask(const char *question, struct error *err)
{
    if (!isatty(STDIN_FILENO))
        return FAIL(err, ERROR_INPUT, "Add --yes to go ahead without a question.",
                    "there is no terminal to ask on, so nothing was changed");
    fprintf(stderr, "\n%s? [y/N] ", question);
    char answer[64] = "";
    if (!fgets(answer, sizeof(answer), stdin))
        fputc('\n', stderr);
    return strv_has(STRV("y", "yes"), str_lower(str_trim(answer))) ||
           FAIL(err, ERROR_FAILED, NULL, "cancelled; nothing was changed");
}

void print_tips(const char *heading, tip_list tips)
{
    size_t commands = 0;
    size_t comments = 0;
    FOR_EACH (tip, tips) {
        commands = MAX(commands, text_width(tip->command));
        comments = MAX(comments, text_width(tip->does));
    }
    const bool beside = commands + comments + strlen("    # ") <= screen_width(stdout);
    puts(paint(stdout, BOLD, heading));
    FOR_EACH (tip, tips) {
        const char *comment = paint(stdout, FAINT, str_fmt("# %s", tip->does));
        const char *command = paint(stdout, CYAN, tip->command);
        if (beside)
            printf("  %s%*s  %s\n", command, (int)(commands - text_width(tip->command)), "",
                   comment);
        else
            printf("  %s\n  %s\n", comment, command);
    }
}
