/* The downloads of an install, without the install. */
#include "plan/solver.h"

static void add_downloads(const struct plan_request *request, const struct build *build,
                          struct plan *plan)
{
    VEC(struct source) sources = {0};
    if (build->key)
        PUSH(sources, build->source);
    FOR_EACH (archive, build->toolkit)
        PUSH(sources, *archive);
    FOR_EACH (source, sources) {
        bool planned = false;
        FOR_EACH (step, plan->steps)
            planned = planned || str_eq(step->source.sha256, source->sha256);
        if (!planned)
            add_fetch_step(request, source, false, plan);
    }
}

bool plan_fetch(const struct facts *facts, const struct plan_request *request, struct plan *plan,
                struct error *err)
{
    /* Neither a full disk nor a GPU that is absent today is a reason not to download. */
    struct facts roomy = *facts;
    roomy.disks.count = 0;
    struct plan_request asked = *request;
    asked.verify = !request->profile;
    if (!plan_make(&roomy, &asked, plan, err))
        return false;
    plan->steps = (step_list){0};
    plan->work = NULL;
    add_downloads(request, &plan->build, plan);
    /* If the packages never come, --offline may still build another release with what is there. */
    struct plan bare;
    asked.no_packages = true;
    if (plan->packages.names.count && plan_make(&roomy, &asked, &bare, &(struct error){0})) {
        add_downloads(request, &bare.build, plan);
        plan->licence = plan->licence ?: bare.licence;
    }
    return true;
}
