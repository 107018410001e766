/* The steps that change the store: publishing, keeping, rolling back and removing. */
#include "base/fs.h"
#include "plan/solver.h"

static void add_step(const struct plan_request *request, enum step_kind kind, const char *summary,
                     struct plan *plan)
{
    PUSH(plan->steps,
         {.kind = kind, .summary = summary, .root = request->store_needs_root, .locks = true});
}

static void add_register(const struct plan_request *request, struct plan *plan)
{
    add_step(request, STEP_REGISTER,
             str_fmt("Register %s", path_join(request->places.vendors, ICD_NAME)), plan);
}

static void add_prune(const struct plan_request *request, struct plan *plan)
{
    add_step(request, STEP_PRUNE,
             str_fmt("Tidy %s, keeping the last %d generations", request->places.prefix,
                     KEPT_GENERATIONS),
             plan);
}

const char *why_new(const struct plan_request *request, const char *otherwise)
{
    const struct installed *installed = &request->installed;
    if (!installed->generation)
        return NULL;
    const char *why = otherwise;
    if (installed->fault)
        why = installed->fault;
    else if (request->rebuild)
        why = "--rebuild asks for that";
    return str_fmt("generation %ld is replaced: %s", installed->generation->number, why);
}

void add_store_steps(const struct plan_request *request, struct plan *plan)
{
    add_step(request, STEP_PUBLISH,
             str_fmt("Publish a new generation in %s", request->places.prefix), plan);
    if (request->verify)
        steps_coexist(&plan->steps);
    /* Not worth asking for root by itself. */
    const struct manager *manager = manager_find(plan->packages.manager);
    if (manager && manager->owner && plan->build.keep.count &&
        (request->store_needs_root || request->has_root || plan->packages.names.count))
        PUSH(plan->steps,
             {.kind = STEP_KEEP,
              .root = true,
              .locks = true,
              .summary = "Mark its libraries' packages, so that autoremove keeps them"});
    add_register(request, plan);
    if (request->store.generations.count >= KEPT_GENERATIONS)
        add_prune(request, plan);
}

void add_upkeep_steps(const struct plan_request *request, struct plan *plan)
{
    const struct installed *installed = &request->installed;
    if (request->verify && installed->needs_checks)
        steps_recheck(installed->neighbours, installed->needs_suite && !request->import,
                      &plan->steps);
    if (!installed->registered || installed->unrecorded)
        add_register(request, plan);
    if (store_is_untidy(&request->store))
        add_prune(request, plan);
}

struct plan plan_for_generation(const struct generation *generation, const struct facts *facts,
                                const struct plan_request *request)
{
    const struct receipt *receipt = &generation->receipt;
    return (struct plan){
        .profile = receipt->profile,
        .choices = receipt->choices,
        .build = receipt->build,
        .generation = generation,
        .work = path_join(request->places.works, receipt->build.key),
        .jobs = request->jobs ?: plan_jobs(facts, receipt->build.job_memory_mb),
        .known_failures = plan_known_failures(&receipt->build, facts),
    };
}

struct plan plan_rollback(const struct plan_request *request, const struct generation *target)
{
    struct plan plan = {.generation = target};
    add_step(request, STEP_ROLLBACK, str_fmt("Make generation %ld the active one", target->number),
             &plan);
    return plan;
}

struct plan plan_uninstall(const struct plan_request *request, const struct manager *manager,
                           bool has_folder)
{
    const struct changes *changes = &request->store.changes;
    struct plan plan = {.packages.manager = manager ? manager->name : NULL};
    add_undo_steps(request, &plan);
    strv entries = {0};
    FOR_EACH (entry, changes->entries)
        PUSH(entries, str_fmt("%s%s", entry->path,
                              entry->was_text || entry->was_link ? " (as it was before)" : ""));
    if (entries.count)
        add_step(request, STEP_UNREGISTER, str_fmt("Unregister %s", strv_join(entries, ", ")),
                 &plan);
    FOR_EACH (vendors, request->loose_entries)
        PUSH(plan.steps, {.kind = STEP_UNREGISTER,
                          .root = strv_has(request->closed_folders, *vendors),
                          .vendors = *vendors,
                          .summary = str_fmt("Unregister %s", path_join(*vendors, ICD_NAME))});
    /* Where the manager does not tell which marks are new, a user's own must not be taken. */
    strv marked = {0};
    FOR_EACH (name, changes->kept)
        if (manager && (manager->automatic || strv_has(changes->packages, *name)))
            PUSH(marked, *name);
    if (marked.count)
        PUSH(plan.steps,
             {.kind = STEP_RELEASE,
              .root = true,
              .packages = marked,
              .summary = str_fmt("Let autoremove take these again: %s", strv_join(marked, " "))});
    PUSH(plan.steps, {.kind = STEP_CLEAN,
                      .summary = str_fmt("Remove its builds and logs from %s",
                                         path_dir(request->places.works))});
    if (has_folder)
        add_step(request, STEP_REMOVE, str_fmt("Remove the store %s", request->places.prefix),
                 &plan);
    return plan;
}
