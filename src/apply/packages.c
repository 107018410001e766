#include "apply/steps.h"
#include "base/fs.h"
#include "base/secret.h"

static bool record(const struct run *run, struct changes more, struct error *err)
{
    more.manager = run->plan->packages.manager;
    return store_record(run, &more, err);
}

bool step_packages(struct run *run, const struct step *step, struct error *err)
{
    const struct package_request *packages = &run->plan->packages;
    const json_t *request =
        json_pack("{s:s, s:s, s:o, s:o, s:o}", "op", "packages", "manager", packages->manager,
                  "names", json_of_texts(packages->names), "forbidden",
                  json_of_texts(packages->forbidden), "proxies", json_of_texts(secret_proxies()));
    json_t *reply = NULL;
    return record(run, (struct changes){.requested = packages->names}, err) &&
           helper_call(run->root, request, run->journal, &reply, err) &&
           record(run, (struct changes){.packages = json_texts_at(reply, "packages")}, err);
}

/* OpenCL is the same without the mark, so a failure is a warning that starts with `risk`. */
static void mark(const struct run *run, const char *op, strv names, const char *risk)
{
    const json_t *request = json_pack("{s:s, s:s, s:o}", "op", op, "manager",
                                      run->plan->packages.manager, "names", json_of_texts(names));
    struct error problem = {0};
    if (!helper_call(run->root, request, run->journal, NULL, &problem))
        journal_say(run->journal, EVENT_WARNING, "%s: %s", risk, problem.message);
}

bool step_keep(struct run *run, const struct step *step, struct error *err)
{
    const struct manager *manager = manager_find(run->plan->packages.manager);
    strv files = {0};
    FOR_EACH (library, run->receipt.libraries)
        if (strv_glob(run->plan->build.keep, path_base(*library)))
            PUSH(files, *library);
    const strv names =
        packages_automatic(manager, packages_owning(manager, files, run->journal), run->journal);
    if (!names.count)
        return true;
    if (!record(run, (struct changes){.kept = names}, err))
        return false;
    mark(run, "keep", names, "autoremove may take the libraries away");
    return true;
}

bool step_release(struct run *run, const struct step *step, struct error *err)
{
    mark(run, "release", step->packages, "the packages are still marked as wanted");
    return true;
}
