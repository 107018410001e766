#include "bench/bench.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "bench/measure.h"
#include "probe/choice.h"
#include "probe/cuda.h"
#include "probe/scratch.h"

#include <math.h>

enum {
    PART_TIMEOUT_S = 300,
};

static void measure(const struct measurement *part, const struct device_choice *choice,
                    const struct journal *journal, figure_list *results)
{
    const struct probe_call call = {
        .args = strv_concat(STRV("measure"), strv_concat(choice->numbers, STRV(part->name))),
        .env = choice->env,
        .timeout_s = PART_TIMEOUT_S,
        .journal = journal,
    };
    struct figures answer = {0};
    struct error err = {0};
    journal_say(journal, EVENT_BEGIN, "%s", part->summary);
    const bool ok = probe_ask(&call, &figures_record, &answer, &err);
    journal_say(journal, ok ? EVENT_END : EVENT_FAILED, "%s", part->summary);
    if (ok) {
        FOR_EACH (figure, answer.results)
            PUSH(*results, figure_make(figure->name, figure->unit, figure->value));
        return;
    }
    struct figure failure = figure_make(part->name, NULL, NAN);
    failure.problem = strv_join(strv_concat(STRV(err.message), scratch_said(err.output)), "; ");
    PUSH(*results, failure);
}

/* OpenCL does not tell it, but NVIDIA's driver does. */
static double memory_peak(const struct device *device)
{
    const gpu_list gpus =
        str_eq(device->vendor, "nvidia") ? cuda_ask("libcuda.so.1", (strv){0}).gpus : (gpu_list){0};
    FOR_EACH (gpu, gpus)
        if (str_eq(gpu->name, device->name) && gpu->bytes_per_s > 0)
            return 1e-9 * (double)gpu->bytes_per_s;
    return NAN;
}

static void add_peaks(figure_list results, const struct device *device)
{
    double arithmetic = NAN;
    FOR_EACH (figure, results) {
        if (str_eq(figure->name, "peak"))
            arithmetic = figure->value;
        if (str_eq(figure->unit, "GFLOP/s"))
            figure->peak = arithmetic;
        if (str_eq(figure->name, "memory"))
            figure->peak = memory_peak(device);
    }
}

static bool run_in(const char *scratch, const struct bench_request *request,
                   struct figures *figures, struct error *err)
{
    struct device_choice choice;
    if (!device_choose(request->device, request->vendors, scratch, &choice, err))
        return false;
    if (!choice.title)
        return FAIL(err, ERROR_FAILED, "'clsetup doctor' finds out why.",
                    "there is no OpenCL device to measure: %s", choice.absence);
    *figures = (struct figures){
        .format = FIGURES_FORMAT,
        .clsetup = VERSION,
        .time = str_time(time(NULL)),
        .device = choice.device->name,
        .platform = choice.platform->version,
    };
    for (const struct measurement *part = measurements; part->name && interrupt_check(err); part++)
        measure(part, &choice, request->journal, &figures->results);
    add_peaks(figures->results, choice.device);
    return true;
}

bool bench_run(const struct bench_request *request, struct figures *figures, struct error *err)
{
    const char *scratch = NULL;
    if (!scratch_make(&scratch, err))
        return false;
    const bool ok = run_in(scratch, request, figures, err);
    fs_remove(scratch, &(struct error){0});
    return interrupt_check(err) && ok;
}
