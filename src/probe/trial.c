#include "probe/trial.h"

#include "base/env.h"
#include "probe/kernel.h"
#include "probe/scratch.h"

#include <stdlib.h>

enum {
    TRIAL_TIMEOUT_S = 20,
};

#define F(member) FIELD(TYPE, member)

#define TYPE struct device
static const struct record whole_device = RECORD(TYPE, F(name), F(type), F(problem), F(vendor),
                                                 F(version), F(c_versions), F(features), F(tried));
#undef TYPE

#define TYPE struct platform
static const struct record whole_platform =
    RECORD(TYPE, F(name), F(version), F(library), OBJECTS(TYPE, devices, whole_device));
#undef TYPE

#define TYPE struct trial
static const struct record trial_record =
    RECORD(TYPE, F(refusal), F(listed), OBJECTS(TYPE, platforms, whole_platform));
#undef TYPE

static bool list(strv args, platform_list *platforms, struct error *err)
{
    if (*args.items[1] && !opencl_platforms(args.items[1], platforms, err))
        return false;
    for (size_t i = 2; i < args.count; i++)
        if (!opencl_icd_platforms(args.items[i], platforms, err))
            return false;
    FOR_EACH (platform, *platforms)
        FOR_EACH (device, platform->devices)
            opencl_ask_abilities(device);
    return true;
}

bool trial_probe(strv args, json_t **answer, struct error *err)
{
    if (args.count < 2)
        return FAIL(err, ERROR_INPUT, NULL, "a trial needs its kind and a loader");
    struct trial trial = {0};
    trial.listed = list(args, &trial.platforms, err);
    trial.refusal = trial.listed ? NULL : err->message;
    FOR_EACH (platform, trial.platforms) {
        FOR_EACH (device, platform->devices) {
            if (!trial.listed || !str_eq(args.items[0], "try"))
                break;
            probe_report(record_encode(&trial_record, &trial));
            device->problem = kernel_try(device, err) ? NULL : err->message;
            device->tried = true;
        }
    }
    *answer = record_encode(&trial_record, &trial);
    return true;
}

static void blame_first_untried(const struct trial *trial)
{
    FOR_EACH (platform, trial->platforms) {
        FOR_EACH (device, platform->devices) {
            if (!device->tried) {
                device->tried = true;
                device->problem = trial->death;
                return;
            }
        }
    }
}

void trials_run(trial_list trials, const struct journal *journal)
{
    VEC(struct proc) procs = {0};
    FOR_EACH (each, trials) {
        const struct trial *trial = *each;
        const strv args = STRV("trial", trial->list_only ? "list" : "try", trial->loader ?: "");
        PUSH(procs,
             probe_proc(&(struct probe_call){.args = strv_concat(args, trial->libraries),
                                             .env = trial->env,
                                             .timeout_s = trial->timeout_s ?: TRIAL_TIMEOUT_S}));
    }
    struct proc_result *results = arena_alloc(trials.count * sizeof(*results));
    if (journal)
        journal_run_all(journal, procs.items, results, procs.count);
    else
        proc_run_all(procs.items, results, procs.count);
    for (size_t i = 0; i < trials.count; i++) {
        struct trial *trial = trials.items[i];
        struct error err = {0};
        trial->output = results[i].errors;
        if (!probe_read(&results[i], &trial_record, trial, &err)) {
            trial->death = err.message;
            blame_first_untried(trial);
        }
    }
}

struct trial trial_listing(strv env)
{
    struct trial listing = {.loader = LOADER_NAME, .env = env, .list_only = true};
    trials_run((trial_list){&(struct trial *){&listing}, 1}, NULL);
    return listing;
}

struct trial *trial_of_libraries(const struct trial *model, const char *scratch, strv libraries,
                                 struct error *err)
{
    char *dir = str_fmt("%s/XXXXXX", scratch);
    if (!(mkdtemp(dir) || FAIL_ERRNO(err, "write in", scratch)) ||
        !scratch_vendors(dir, libraries, err))
        return NULL;
    struct trial *trial = NEW(struct trial);
    *trial = *model;
    trial->env = env_only_vendors(scratch_env(scratch, model->env), dir);
    return trial;
}

const struct platform *trial_platform(const struct trial *trial, const struct platform *other)
{
    FOR_EACH (platform, trial->platforms)
        if (str_eq(platform->library ?: "", other->library ?: "") &&
            str_eq(platform->name, other->name))
            return platform;
    return NULL;
}
