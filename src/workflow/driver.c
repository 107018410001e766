/* Asking doctor why NVIDIA's driver is of no use, so that no command advises a restart in vain. */
#include "doctor/doctor.h"
#include "workflow/planning.h"

struct finding driver_cause(const struct facts *facts)
{
    struct catalog catalog = {0};
    struct knowledge knowledge;
    struct error ignored = {0};
    if (!catalog_load(NULL, (strv){0}, &catalog, &ignored) ||
        !knowledge_load(NULL, &knowledge, &ignored))
        return (struct finding){0};
    return doctor_driver(
        &(struct doctor_request){.facts = facts, .catalog = &catalog, .knowledge = &knowledge});
}

void driver_explain_refusal(const struct facts *facts, struct error *err)
{
    const char *problem = facts->driver.library ? facts->driver.problem : "libcuda.so.1";
    if (!problem || !str_has(err->message, problem))
        return;
    const struct finding cause = driver_cause(facts);
    if (!facts->driver.library) {
        /* The profile takes a library that does not open for one that was never there. */
        if (!str_eq(cause.id, "driver-link-dead"))
            return;
        err->message = "NVIDIA's driver cannot be used";
    }
    strv hints = strv_concat(STRV(cause.message), cause.advice);
    if (cause.fix)
        PUSH(hints, str_fmt("  %s", cause.fix));
    if (cause.id)
        err->hint = strv_join(hints, "\n");
}
