/* The steps that change the store, and what programs see of it. */
#include "apply/steps.h"
#include "base/fs.h"
#include "verify/health.h"

bool store_call(const struct run *run, const json_t *request, json_t **reply, struct error *err)
{
    return helper_call(run->store, request, run->journal, reply, err);
}

bool store_record(const struct run *run, const struct changes *more, struct error *err)
{
    return store_call(
        run,
        json_pack("{s:s, s:o}", "op", "record", "changes", record_encode(&changes_record, more)),
        NULL, err);
}

/* Adds what this run has found on this machine. */
static bool complete_receipt(struct run *run, struct error *err)
{
    const struct linkage linkage = linkage_of(run->verification.library, run->plan->work);
    if (linkage.silence)
        return interrupt_check(err) && FAIL(err, ERROR_FAILED, SILENCE_HINT, "%s", linkage.silence);
    struct receipt *receipt = &run->receipt;
    receipt->format = RECEIPT_FORMAT;
    receipt->clsetup = VERSION;
    receipt->created = str_time(time(NULL));
    receipt->profile = run->plan->profile;
    receipt->options = run->plan->options;
    receipt->verified =
        run->request->verify && (!receipt->origin.from || receipt->origin.suite_passed);
    receipt->platform = run->verification.platform;
    receipt->checks = run->verification.checks;
    receipt->libraries = linkage.found;
    receipt->depends_on =
        surroundings_of(run->facts, linkage.found, run->request->places.vendors).depends_on;
    return true;
}

bool step_publish(struct run *run, const struct step *step, struct error *err)
{
    if (!complete_receipt(run, err))
        return false;
    const json_t *request = json_pack(
        "{s:s, s:o, s:o, s:o}", "op", "publish", "stage", json_of_text(run->stage.dir), "below",
        json_of_text(run->stage.below), "receipt", record_encode(&receipt_record, &run->receipt));
    json_t *reply = NULL;
    if (!store_call(run, request, &reply, err))
        return false;
    run->generation = (long)json_integer_value(json_object_get(reply, "generation"));
    run->verification.library =
        path_join(store_generation_dir(run->request->places.prefix, run->generation),
                  run->receipt.build.library);
    return true;
}

bool step_activate(struct run *run, const struct step *step, struct error *err)
{
    return store_call(run,
                      json_pack("{s:s, s:s, s:I}", "op", step_kind_name(step->kind), "vendors",
                                run->request->places.vendors, "generation",
                                (json_int_t)run->generation),
                      NULL, err);
}

bool step_in_store(struct run *run, const struct step *step, struct error *err)
{
    return store_call(run, json_pack("{s:s}", "op", step_kind_name(step->kind)), NULL, err);
}

/* What is made in a user's own folder must be the user's. */
static bool call_outside_store(const struct run *run, const struct step *step,
                               const json_t *request, struct error *err)
{
    return helper_call(step->root ? run->root : NEW(struct helper), request, run->journal, NULL,
                       err);
}

bool step_unregister(struct run *run, const struct step *step, struct error *err)
{
    if (!step->vendors)
        return step_in_store(run, step, err);
    const json_t *request = json_pack("{s:s, s:s, s:s}", "op", "unlink", "prefix",
                                      run->request->places.prefix, "vendors", step->vendors);
    return call_outside_store(run, step, request, err);
}

bool step_repair(struct run *run, const struct step *step, struct error *err)
{
    struct changes more = {0};
    PUSH(more.repairs, step->repair);
    const json_t *request = json_pack("{s:s, s:o}", "op", step_kind_name(step->kind), "repair",
                                      record_encode(&repair_record, &step->repair));
    return (step->kind == STEP_UNDO || store_record(run, &more, err)) &&
           call_outside_store(run, step, request, err);
}
