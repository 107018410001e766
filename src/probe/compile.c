#include "probe/compile.h"

#include "base/fs.h"

enum {
    COMPILE_TIMEOUT_S = 600,
};

static const struct record compilation_record =
    RECORD(struct compilation, FIELD(struct compilation, status), FIELD(struct compilation, log));

bool compile_probe(strv args, json_t **answer, struct error *err)
{
    struct text text;
    const struct device *device = NULL;
    if (args.count != 4)
        return FAIL(err, ERROR_INPUT, NULL, "a build needs a device, a file and options");
    if (!fs_read(args.items[2], &text, err) || !opencl_device(args, &device, err))
        return false;
    struct compilation compilation = {0};
    if (!program_build(device,
                       &(struct kernel_source){.text = text.bytes, .options = args.items[3]},
                       &compilation, err))
        return false;
    /* All that a child prints has a limit, and the first errors are those that matter. */
    compilation.log = str_fmt("%.1000000s", compilation.log);
    *answer = record_encode(&compilation_record, &compilation);
    return true;
}

struct compile_answer compile_ask(const struct compile_call *call)
{
    const struct proc proc = probe_proc(&(struct probe_call){
        .args = STRV("compile", call->device.items[0], call->device.items[1], call->file,
                     call->options),
        .env = call->env,
        .timeout_s = COMPILE_TIMEOUT_S,
    });
    const struct proc_result result = proc_run(&proc);
    struct compile_answer answer = {.output = result.errors};
    struct error err = {0};
    if (!probe_read(&result, &compilation_record, &answer.compilation, &err))
        answer.failure = err.message;
    return answer;
}
