/* The steps that put a staged install into the store and in front of programs. */
#include "apply/steps.h"
#include "base/fs.h"
#include "store/store.h"

#include <time.h>

static strv linked_libraries(const char *library)
{
    strv paths = {0};
    const strv lines = str_split(proc_output(STRV("ldd", library)), "\n");
    FOR_EACH (line, lines) {
        const strv found = str_match(*line, " => (/.*) \\(0x");
        if (found.count)
            PUSH(paths, found.items[1]);
    }
    return paths;
}

static const char *now_in_utc(void)
{
    char text[sizeof("2000-01-01T00:00:00Z")];
    strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
    return str_dup(text);
}

bool step_publish(struct run *run, const struct step *step, struct error *err)
{
    const struct plan *plan = run->plan;
    run->libraries = linked_libraries(run->verification.library);
    const struct receipt receipt = {
        .format = RECEIPT_FORMAT,
        .clsetup = VERSION,
        .created = now_in_utc(),
        .profile = plan->profile,
        .choices = plan->choices,
        .verified = run->request->verify,
        .checks = run->verification.checks,
        .accepted_failures = run->accepted_used,
        .libraries = run->libraries,
        .facts = *run->facts,
        .build = plan->build,
    };
    const json_t *request =
        json_pack("{s:s, s:o, s:o}", "op", "publish", "stage", json_of_text(work_stage(plan)),
                  "receipt", record_encode(&receipt_record, &receipt));
    json_t *reply = NULL;
    if (!helper_call(run->store, request, run->journal, &reply, err))
        return false;
    run->generation = (long)json_integer_value(json_object_get(reply, "generation"));
    run->verification.library = path_join(
        store_generation_dir(run->request->places.prefix, run->generation), plan->build.library);
    return true;
}

bool step_coexist(struct run *run, const struct step *step, struct error *err)
{
    return verify_coexist(&run->verification, run->request->places.vendors, err);
}

bool step_register(struct run *run, const struct step *step, struct error *err)
{
    const json_t *request =
        json_pack("{s:s, s:s, s:I}", "op", "activate", "vendors", run->request->places.vendors,
                  "generation", (json_int_t)run->generation);
    run->active = helper_call(run->store, request, run->journal, NULL, err);
    return run->active;
}
