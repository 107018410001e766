#include "base/secret.h"
#include "bench/measure.h"
#include "cli/cli.h"
#include "probe/compile.h"
#include "probe/cuda.h"
#include "probe/platforms.h"
#include "probe/trial.h"
#include "verify/compute.h"

#include <string.h>

static const struct {
    const char *name;
    probe_fn *run;
} probes[] = {{"cuda", cuda_probe},       {"nvml", nvml_probe},   {"platforms", platforms_probe},
              {"compute", compute_probe}, {"trial", trial_probe}, {"compile", compile_probe},
              {"measure", measure_probe}};

int main(int argc, char **argv)
{
    record_init();
    strv args = {0};
    for (int i = 1; i < argc; i++) {
        PUSH(args, str_dup(argv[i]));
        /* Any user can list a process's arguments. */
        const char *given = args.items[args.count - 1];
        strncpy(argv[i], secret_hide(secret_escape(given)), strlen(given));
    }
    /* clsetup is also its own children. */
    if (args.count == 1 && str_eq(args.items[0], HELPER_COMMAND))
        return helper_serve();
    for (size_t i = 0; i < COUNT(probes); i++)
        if (args.count >= 2 && str_eq(args.items[0], PROBE_COMMAND) &&
            str_eq(args.items[1], probes[i].name))
            probe_serve(probes[i].run, strv_from(args.items + 2, args.count - 2));
    return cli_main(args);
}
