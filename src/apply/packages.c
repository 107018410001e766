#include "apply/steps.h"
#include "base/env.h"
#include "base/fs.h"

static bool record(const struct run *run, const char *what, strv names, struct error *err)
{
    return helper_call(run->store,
                       json_pack("{s:s, s:o}", "op", "record", what, json_of_texts(names)),
                       run->journal, NULL, err);
}

bool step_packages(struct run *run, const struct step *step, struct error *err)
{
    const struct package_request *packages = &run->plan->packages;
    const strv env = env_current();
    strv proxies = {0};
    FOR_EACH (setting, env)
        if (str_glob(str_lower(*setting), "*_proxy=*"))
            PUSH(proxies, *setting);
    const json_t *request =
        json_pack("{s:s, s:s, s:o, s:o, s:o}", "op", "packages", "manager", packages->manager,
                  "names", json_of_texts(packages->names), "forbidden",
                  json_of_texts(packages->forbidden), "proxies", json_of_texts(proxies));
    json_t *reply = NULL;
    return record(run, "requested", packages->names, err) &&
           helper_call(run->root, request, run->journal, &reply, err) &&
           record(run, "added", json_texts_at(reply, "packages"), err);
}

bool step_keep(struct run *run, const struct step *step, struct error *err)
{
    /* A package may list the file under /lib or /usr/lib, as a link or as its target. */
    strv files = {0};
    FOR_EACH (library, run->libraries) {
        if (!strv_glob(run->plan->build.keep, path_base(*library)))
            continue;
        strv_add_new(&files, *library);
        strv_add_new(&files, fs_realpath(*library) ?: *library);
    }
    const json_t *request = json_pack("{s:s, s:s, s:o}", "op", "keep", "manager",
                                      run->plan->packages.manager, "files", json_of_texts(files));
    json_t *reply = NULL;
    struct error problem = {0};
    if (helper_call(run->root, request, run->journal, &reply, &problem))
        return record(run, "kept", json_texts_at(reply, "packages"), err);
    /* The install works all the same. */
    journal_say(run->journal, EVENT_WARNING, "autoremove may take the libraries away: %s",
                problem.message);
    return true;
}
