/* Where downloads come from. */
#include "base/fs.h"
#include "plan/solver.h"

const char *plan_source_url(const struct source *source, const char *mirror)
{
    if (str_eq(mirror, MIRROR_DISTRO))
        return NULL;
    return mirror ? path_join(mirror, source->file) : source->url;
}

bool source_reachable(const struct solver *solver, const struct source *source, struct error *err)
{
    const struct plan_request *request = solver->request;
    if (strv_has(request->cached, source->sha256) || str_eq(request->spare.sha256, source->sha256))
        return true;
    const char *hint = str_fmt("Download %s and save it as %s.", source->url,
                               path_join(request->places.cache, source->file));
    if (request->offline)
        return FAIL(
            err, ERROR_UNFIT,
            str_fmt("%s\n'clsetup fetch' does that, also on another machine.", hint),
            "%s is not in the cache with the right checksum, and --offline downloads nothing",
            source->file);
    if (str_eq(request->mirror, MIRROR_DISTRO) &&
        !(source->debian_suite && source->debian_package && source->debian_file))
        return FAIL(err, ERROR_UNFIT, hint, "--mirror distro does not have %s", source->file);
    return true;
}

void add_fetch_step(const struct plan_request *request, const struct source *source, bool prepares,
                    struct plan *plan)
{
    struct step step = {.kind = STEP_FETCH, .source = *source, .prepares = prepares};
    if (strv_has(request->cached, source->sha256)) {
        step.summary = str_fmt("Take %s from the cache", source->file);
        step.details = STRV(str_fmt("in %s", request->places.cache));
    } else if (str_eq(request->spare.sha256, source->sha256)) {
        step.summary = str_fmt("Take %s from the active generation", source->file);
        step.from = request->spare.path;
    } else {
        step.summary = str_fmt("Download %s (%s)", source->file,
                               source->bytes ? str_size(source->bytes) : "size unknown");
        step.download_bytes = source->bytes;
        step.details = STRV(str_fmt("from %s", plan_source_url(source, request->mirror)
                                                   ?: "Debian's source package, through apt"));
    }
    PUSH(plan->steps, step);
}
