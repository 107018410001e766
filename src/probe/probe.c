#include "probe/probe.h"

#include "base/interrupt.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

bool probe_ask(const struct probe_call *call, const struct record *record, void *answer,
               struct error *err)
{
    const struct proc proc = {
        .argv = strv_concat(STRV("/proc/self/exe", PROBE_COMMAND), call->args),
        .env = call->env,
        .timeout_s = call->timeout_s,
    };
    const struct proc_result result =
        call->journal ? journal_run(call->journal, proc) : proc_run(&proc);
    const json_t *reply = json_loads(strv_join(result.out, ""), 0, NULL);
    const char *problem = json_text_at(reply, "error");
    FOR_EACH (line, result.errors)
        /* The dynamic linker says this of a healthy WSL. */
        if (call->noise && !*call->noise && !str_has(*line, "no version information available"))
            *call->noise = str_fmt("%.200s", *line);
    if (result.ok && reply && !problem)
        return record_decode(record, reply, answer, err);
    if (!interrupt_check(err))
        return false;
    err->details = lines_that_matter(result.errors);
    if (problem)
        return FAIL(err, ERROR_FAILED, NULL, "%s", problem);
    return FAIL(err, ERROR_FAILED, NULL, "it %s", result.outcome);
}

_Noreturn void probe_serve(probe_fn *probe, strv args)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct error err = {0};
    json_t *answer = NULL;
    if (!probe(args, &answer, &err))
        answer = json_pack("{s:o}", "error", json_of_text(err.message));
    fflush(stdout);
    /* _exit: a driver's exit handlers may hang or crash after a good answer. */
    _exit(dprintf(channel, "%s\n", json_dumps(answer, JSON_COMPACT)) < 0);
}
