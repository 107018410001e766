#include "doctor/blame.h"

#include "base/fs.h"
#include "knowledge/explain.h"
#include "probe/choice.h"
#include "probe/compile.h"
#include "probe/scratch.h"

#include <string.h>

/* What the builds of one run share. */
struct attempt {
    const struct blame_request *request;
    const char *scratch;
    struct compile_call call;
};

static struct compile_answer build(const struct attempt *attempt, const char *name,
                                   const char *options)
{
    struct compile_call call = attempt->call;
    call.file = path_join(attempt->scratch, name);
    call.options = options;
    return compile_ask(&call);
}

static bool failed(const struct compile_answer *answer)
{
    return answer->failure || answer->compilation.status;
}

static strv said_by(const struct compile_answer *answer)
{
    return strv_concat(str_split(answer->compilation.log, "\r\n"), answer->output);
}

static strv evidence_of(const struct compile_answer *answer)
{
    const char *end =
        answer->failure
            ?: str_fmt("clBuildProgram gave OpenCL error %ld", answer->compilation.status);
    return strv_concat(STRV(end), scratch_said(said_by(answer)));
}

static struct finding fault(const char *id, const char *message, strv evidence)
{
    return (struct finding){
        .id = id, .severity = SEVERITY_ERROR, .message = message, .evidence = evidence};
}

static struct finding install_fault(const char *message, strv evidence)
{
    struct finding finding = fault("install-at-fault", message, evidence);
    finding.fix = "clsetup doctor";
    return finding;
}

/* PoCL names it as a symbol: _Z13_cl_mem_fencej is mem_fence. */
static const char *missing_function(const char *log)
{
    const strv found = str_match(log, "Cannot find symbol (_Z([0-9]+))?([^ ]+) in kernel library");
    long length = 0;
    if (!found.count)
        return NULL;
    const char *name = str_to_long(found.items[2], &length)
                           ? str_fmt("%.*s", (int)length, found.items[3])
                           : found.items[3];
    return str_starts(name, "_cl_") ? name + strlen("_cl_") : name;
}

/* A kernel that is known to be right takes the same way, first with no options and then with. */
static struct finding find_fault(const struct attempt *attempt, const struct compile_answer *answer,
                                 const struct blame *blame)
{
    const struct blame_request *request = attempt->request;
    struct compile_answer control = build(attempt, "control.cl", "");
    if (failed(&control))
        return install_fault(str_fmt("The install is at fault: %s cannot compile even a trivial "
                                     "kernel.",
                                     blame->device),
                             evidence_of(&control));
    if (*request->options)
        control = build(attempt, "control.cl", request->options);
    if (failed(&control)) {
        struct finding finding =
            fault("options-at-fault",
                  str_fmt("The build options are at fault: %s compiles a trivial kernel without "
                          "them, but not with %s",
                          blame->device, request->options),
                  evidence_of(&control));
        if (str_has(request->options, "-cl-std=CL2"))
            finding.fix = "clsetup doctor --for opencl-c-2.0";
        return finding;
    }
    const char *sound =
        str_fmt("The install is fine: %s compiles a trivial kernel.", blame->device);
    bool placed = false;
    FOR_EACH (diagnostic, blame->diagnostics)
        placed = placed || str_eq(diagnostic->severity, "error");
    if (placed)
        return fault("kernel-at-fault", str_fmt("The kernel is at fault. %s", sound), (strv){0});
    const char *function = missing_function(answer->compilation.log);
    if (function) {
        struct finding finding =
            fault("builtin-missing",
                  str_fmt("The kernel calls %s, which neither it nor this driver defines. %s",
                          function, sound),
                  evidence_of(answer));
        finding.advice =
            STRV("If that is one of OpenCL's own functions, a newer driver may have it.");
        return finding;
    }
    const bool refused = lines_show(said_by(answer), "invalid-ptx");
    const char *what = refused ? "NVIDIA's driver refuses the code that is made from this kernel"
                       : answer->failure ? "The compiler does not survive this kernel"
                                         : "This kernel does not build, and no line is named";
    struct finding finding = fault(answer->failure && !refused ? "compiler-died" : "kernel-refused",
                                   str_fmt("%s. %s", what, sound), evidence_of(answer));
    finding.advice = STRV("It may use something that this driver lacks. Take parts of it out until "
                          "it builds, to find which.");
    return finding;
}

static bool compile_on_device(const struct attempt *attempt, const char *text, struct blame *blame,
                              struct error *err)
{
    const struct blame_request *request = attempt->request;
    /* By a link, because compilers split their options at each space. */
    const char *beside = path_join(attempt->scratch, "beside");
    if (!fs_write(path_join(attempt->scratch, "kernel.cl"), text, err) ||
        !fs_write(path_join(attempt->scratch, "control.cl"), TRIVIAL_KERNEL, err) ||
        !fs_link(beside, path_dir(path_absolute(request->file)), err))
        return false;
    const char *include =
        str_has(text, "include") && !str_has(beside, " ") ? str_fmt(" -I %s", beside) : "";
    const struct compile_answer answer =
        build(attempt, "kernel.cl", str_trim(str_fmt("%s%s", request->options, include)));
    blame->log = str_replace(answer.compilation.log ?: "", beside, path_dir(request->file));
    /* A compiler that dies leaves no log, but may have printed its errors. */
    blame->diagnostics =
        diagnostics_read(answer.failure ? strv_join(answer.output, "\n") : blame->log,
                         request->file, text, attempt->scratch);
    blame->finding = failed(&answer)
                         ? find_fault(attempt, &answer, blame)
                         : (struct finding){.id = "kernel-compiles",
                                            .message = str_fmt("%s compiles on %s", request->file,
                                                               blame->device)};
    return true;
}

static bool compile_in(struct attempt *attempt, const char *text, struct blame *blame,
                       struct error *err)
{
    const struct blame_request *request = attempt->request;
    struct device_choice choice;
    if (!device_choose(request->device, request->vendors, attempt->scratch, &choice, err))
        return false;
    attempt->call = (struct compile_call){.device = choice.numbers, .env = choice.env};
    blame->device = choice.title;
    if (blame->device)
        return compile_on_device(attempt, text, blame, err);
    blame->finding = install_fault(
        "The install is at fault: there is no OpenCL device to compile for.", STRV(choice.absence));
    return true;
}

bool blame_compile(const struct blame_request *request, struct blame *blame, struct error *err)
{
    struct attempt attempt = {.request = request};
    struct text text;
    if (!fs_read(request->file, &text, err) || !text_check(request->file, &text, err)) {
        err->kind = ERROR_INPUT;
        return false;
    }
    if (!*str_trim(text.bytes))
        return FAIL(err, ERROR_INPUT, "Check that it is the right file.", "%s is empty",
                    request->file);
    if (!scratch_make(&attempt.scratch, err))
        return false;
    const bool ok = compile_in(&attempt, text.bytes, blame, err);
    fs_remove(attempt.scratch, &(struct error){0});
    return interrupt_check(err) && ok;
}
