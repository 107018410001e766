/* `doctor --report` */
#include "base/env.h"
#include "cli/cli.h"
#include "doctor/redact.h"
#include "terminal/findings.h"
#include "workflow/inspection.h"

static strv describe_gpu(const struct gpu *gpu)
{
    strv lines = STRV(str_fmt("%s, compute capability %s, %s", gpu->name, gpu->compute_capability,
                              str_size(gpu->memory_bytes)));
    FOR_EACH (attribute, gpu->attributes)
        PUSH(lines, str_fmt("  attribute %ld, %s: %s", attribute->number, attribute->name,
                            attribute->value < 0 ? "no answer" : str_fmt("%ld", attribute->value)));
    return lines;
}

static struct finding describe_machine(const struct planning *planning)
{
    const struct facts *facts = &planning->facts;
    const struct generation *generation = planning->request.installed.generation;
    strv lines = STRV(str_fmt("kernel %s, %s, %s", facts->wsl.kernel, facts->cpu.arch,
                              facts->cpu.model ?: "an unknown CPU"));
    FOR_EACH (gpu, facts->gpus)
        lines = strv_concat(lines, describe_gpu(gpu));
    FOR_EACH (toolkit, facts->cuda)
        PUSH(lines, str_fmt("CUDA %s in %s", toolkit->version, toolkit->root));
    FOR_EACH (llvm, facts->llvm)
        PUSH(lines, str_fmt("LLVM %s, %s", llvm->version, llvm->config));
    if (generation && !generation->unreadable)
        PUSH(lines, str_fmt("generation %ld: profile %s, PoCL %s, LLVM %s%s", generation->number,
                            generation->receipt.profile, generation->receipt.choices.pocl.version,
                            generation->receipt.choices.llvm.version,
                            generation->receipt.origin.from ? ", imported" : ""));
    const strv env = env_current();
    FOR_EACH (setting, env)
        if (strv_glob(STRV("POCL_*", "CUDA_VISIBLE_DEVICES=*", "LD_LIBRARY_PATH=*", "LD_PRELOAD=*",
                           "CONDA_PREFIX=*"),
                      *setting))
            PUSH(lines, *setting);
    return (struct finding){
        .id = "machine",
        .message = str_fmt("%s; clsetup " VERSION, machine_summary(facts)),
        .evidence = lines,
    };
}

void command_doctor_report(const struct context *context, const struct inspection *inspection,
                           finding_list findings)
{
    finding_list all = {0};
    PUSH(all, describe_machine(&inspection->planning));
    FOR_EACH (finding, findings)
        PUSH(all, *finding);
    all = findings_redacted(all, context->options.sysroot);
    const char *markdown = findings_markdown(all);
    json_object_set_new(context->json, "findings", findings_json(all));
    json_object_set_new(context->json, "report", json_of_text(markdown));
    if (!context->options.json)
        fputs(markdown, stdout);
}
