#include "bench/bench.h"
#include "base/fs.h"
#include "cli/cli.h"
#include "terminal/progress.h"
#include "terminal/screen.h"

#include <math.h>

static const char FULL_BAR[] = "####################";

static const char *row(const struct figure *figure)
{
    if (figure->problem)
        return str_fmt("  %-11s FAILED", figure->name);
    const double share = figure->value / figure->peak;
    const int width = sizeof(FULL_BAR) - 1;
    const char *bar = isfinite(share)
                          ? str_fmt("%-*.*s %3.0f%%", width, (int)lround(fmin(share, 1) * width),
                                    FULL_BAR, 100 * share)
                          : "";
    const char *was = isfinite(figure->was)
                          ? str_fmt("%.2fx, was %s", figure_gain(figure), str_rate(figure->was))
                          : "";
    return str_fmt("  %s",
                   str_trim(str_fmt("%-11s %7s %-8s %-*s  %s", figure->name,
                                    str_rate(figure->value), figure->unit, width + 5, bar, was)));
}

static strv table(const struct figures *figures, const struct figures *earlier)
{
    strv lines = STRV(figures->device, figures->platform, "");
    FOR_EACH (figure, figures->results)
        PUSH(lines, row(figure));
    PUSH(lines, "");
    PUSH(lines, "Each result was checked. A bar is the share of the device's peak.");
    if (earlier->device)
        PUSH(lines, str_fmt("Above 1.00x is quicker than %s was on %.10s.", earlier->device,
                            earlier->time));
    return lines;
}

/* Before the run, so that it is not wasted. Only another saved run may be replaced. */
static bool can_save(const char *path, struct error *err)
{
    if (!fs_missing(path) && !figures_load(path, &(struct figures){0}, err))
        return FAIL(err, ERROR_INPUT, "Choose another name, or remove it.",
                    "%s exists already, and is not a saved run", path);
    return (fs_is_dir(path_dir(path)) && fs_can_write(path_dir(path))) ||
           FAIL(err, ERROR_INPUT, NULL, "%s is not a folder that you can write in", path_dir(path));
}

bool command_bench(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    const struct bench_request request = {options->device, options->vendors, &context->journal};
    struct figures figures = {0};
    struct figures earlier = {0};
    if ((options->compare && !figures_load(options->compare, &earlier, err)) ||
        (options->save && !can_save(options->save, err)) || !bench_run(&request, &figures, err))
        return false;
    figures_compare(&figures, &earlier);
    FOR_EACH (figure, figures.results)
        if (figure->problem)
            PUSH(err->details, str_fmt("%s: %s", figure->name, figure->problem));
    context->json = record_encode(&figures_record, &figures);
    json_object_set_new(context->json, "ok", json_boolean(!err->details.count));
    progress_end();
    screen_tell(options, table(&figures, &earlier));
    if (err->details.count)
        return FAIL(err, ERROR_FAILED, "'clsetup doctor' looks for the cause.",
                    "some figures could not be measured on %s%s", figures.device,
                    options->save ? ", so the run is not saved" : "");
    return !options->save ||
           record_save(fs_realpath(options->save) ?: options->save, context->json, err);
}
