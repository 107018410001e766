#include "base/fs.h"
#include "plan/solver.h"

static const struct profile *default_profile(const struct catalog *catalog, var_list vars)
{
    const struct profile *best = NULL;
    long priority = -1;
    FOR_EACH (profile, catalog->profiles) {
        FOR_EACH (rule, profile->defaults) {
            if (rule->priority > priority && conditions_hold(rule->rule.when, vars)) {
                priority = rule->priority;
                best = profile;
            }
        }
    }
    return best;
}

static void add_warnings(notice_list notices, var_list vars, struct plan *plan)
{
    FOR_EACH (notice, notices)
        if (conditions_hold(notice->rule.when, vars))
            PUSH(plan->warnings,
                 template_join(strv_concat(notice->message, notice->hints), " ", vars));
}

static bool start_solver(struct solver *solver, const struct profile **profile, struct error *err)
{
    const struct plan_request *request = solver->request;
    solver->vars = facts_vars(solver->facts);
    vars_add(&solver->vars, "profile.explicit", request->profile || request->import ? "yes" : "no");
    vars_add(&solver->vars, "verify", request->verify ? "yes" : "no");
    *profile = request->profile ?: default_profile(request->catalog, solver->vars);
    if (request->import && !request->profile)
        *profile = import_profile(request, *profile);
    if (!*profile)
        return FAIL(err, ERROR_UNFIT, "Name one with --profile.", "no profile fits this machine");
    solver->settings = settings_merge((*profile)->settings, request->settings);
    solver->devices = request->import ? request->import->receipt.build.devices
                                      : settings_devices(&solver->settings);
    FOR_EACH (device, solver->devices)
        vars_add(&solver->vars, "device", *device);
    solver->distro = plan_distro(request->catalog, solver->vars);
    return true;
}

static bool check_machine(const struct solver *solver, const struct profile *profile,
                          struct error *err)
{
    const struct facts *facts = solver->facts;
    FOR_EACH (refusal, profile->refusals)
        if (conditions_hold(refusal->rule.when, solver->vars))
            return FAIL(err, ERROR_UNFIT, template_join(refusal->hints, "\n", solver->vars), "%s",
                        template_join(refusal->message, " ", solver->vars));
    if (solver->request->verify && strv_has(solver->devices, "cuda") &&
        !str_eq(facts->driver.status, "ok"))
        return FAIL(err, ERROR_UNFIT,
                    "In a Dockerfile, add --no-verify. To compute on the CPU instead: clsetup "
                    "install --profile cpu",
                    "the cuda device needs a working NVIDIA driver: %s",
                    facts->driver.problem ?: "there is no libcuda.so.1");
    const struct distro *distro = solver->request->downloads_on ?: &facts->distro;
    if (str_eq(solver->request->mirror, MIRROR_DISTRO) && !str_eq(distro->id, "debian"))
        return FAIL(err, ERROR_UNFIT, "Leave --mirror out, or give it a URL.",
                    "--mirror distro works only on Debian, not on %s",
                    distro->name ?: "this distro");
    if (!solver->devices.count && !str_eq(solver->settings.pocl, "none"))
        return FAIL(err, ERROR_INPUT, "Add --set devices=cuda or --set devices=cpu.",
                    "profile %s names no device to build PoCL for", profile->name);
    return true;
}

static void add_build_steps(const struct plan_request *request, struct plan *plan)
{
    const struct build *build = &plan->build;
    add_fetch_step(request, &build->source, false, plan);
    FOR_EACH (archive, build->toolkit)
        add_fetch_step(request, archive, true, plan);
    const struct build_site site = {
        .work = plan->work,
        .tarball = path_join(request->places.cache, build->source.file),
        .cache = request->places.cache,
        .jobs = plan->jobs,
    };
    steps_prepare(build, &site, &plan->steps);
    /* No target means all of them. */
    const strv tests = suite_targets(build_suites(build, false));
    if (request->verify && build->targets.count)
        steps_build(&site, "Build PoCL and its tests", strv_concat(build->targets, tests),
                    &plan->steps);
    else
        steps_build(&site, "Build PoCL", build->targets, &plan->steps);
    steps_stage(build, plan->work, &plan->steps);
    if (request->verify) {
        steps_verify(&plan->steps);
        steps_suite(&plan->steps);
    }
    add_store_steps(request, plan);
}

static bool plan_new_generation(const struct solver *solver, const struct solution *solution,
                                struct plan *plan, struct error *err)
{
    const struct plan_request *request = solver->request;
    const struct installed *installed = &request->installed;
    if (!describe_build(solver, solution, &plan->build, err))
        return false;
    plan->why_new =
        why_new(request, "the choices, the recipe or the machine call for another build");
    plan->afresh =
        request->rebuild || (installed->generation && installed->lost_libraries &&
                             str_eq(installed->generation->receipt.build.key, plan->build.key));
    plan->choices = solution->choices;
    plan->licence = solution->cuda.recipe ? solution->cuda.recipe->licence : NULL;
    plan->work = path_join(request->places.works, plan->build.key);
    plan->jobs = request->jobs ?: plan_jobs(solver->facts, plan->build.job_memory_mb);
    plan->known_failures = plan_known_failures(&plan->build, solver->facts);
    add_build_steps(request, plan);
    return check_disks(solver, solution, plan, err);
}

bool plan_make(const struct facts *facts, const struct plan_request *request, struct plan *plan,
               struct error *err)
{
    struct solver solver = {.facts = facts, .request = request};
    const struct profile *profile = NULL;
    if (!start_solver(&solver, &profile, err) || !check_machine(&solver, profile, err))
        return false;
    if (request->import) {
        if (!plan_import(&solver, profile, plan, err))
            return false;
        add_warnings(profile->warnings, solver.vars, plan);
        return true;
    }
    struct solution solution = {.vars = solver.vars};
    const bool builds = !str_eq(solver.settings.pocl, "none");
    const bool stays = builds && installed_fits(&solver, &solution);
    if ((builds && !stays && !solve(&solver, &solution, err)) ||
        !remedy_needs(&solver, profile->needs, solution.vars, &solution.packages, err))
        return false;
    *plan = stays ? plan_for_generation(request->installed.generation, facts, request)
                  : (struct plan){0};
    plan->profile = profile->name;
    plan->options = request->options;
    plan->profile_why = str_fmt("%s%s", profile->summary ?: "a profile of your own",
                                request->profile ? "" : "; the default for this machine");
    plan->warnings = strv_concat(catalog_remarks(request->catalog), solution.warnings);
    add_warnings(profile->warnings, solution.vars, plan);
    add_packages_step(solver.distro, solution.packages, plan);
    if (builds)
        add_warnings(solution.recipe->warnings, solution.vars, plan);
    if (stays)
        add_upkeep_steps(request, plan);
    else if (builds && !plan_new_generation(&solver, &solution, plan, err))
        return false;
    /* Only now is that folder known. */
    FOR_EACH (warning, plan->warnings)
        *warning = str_replace(*warning, WORK_MARK, plan->work ?: request->places.works);
    return true;
}
