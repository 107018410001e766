/* Planning an install from an archive: whether it fits, and the steps. */
#include "base/fs.h"
#include "base/version.h"
#include "plan/solver.h"

#include <string.h>

static bool has_devices(const struct build *build, const struct profile *profile)
{
    const strv devices = settings_devices(&profile->settings);
    return devices.count && strv_has_all(build->devices, devices);
}

/* One for the CPU alone would say nothing of a GPU that is out of reach. */
static bool suits(const struct build *build, const struct profile *profile)
{
    return has_devices(build, profile) && strv_has(settings_devices(&profile->settings), "cuda") ==
                                              strv_has(build->devices, "cuda");
}

const struct profile *import_profile(const struct plan_request *request,
                                     const struct profile *usual)
{
    const struct receipt *receipt = &request->import->receipt;
    if (usual && suits(&receipt->build, usual))
        return usual;
    FOR_EACH (profile, request->catalog->profiles)
        if (str_eq(profile->name, receipt->profile) && suits(&receipt->build, profile))
            return profile;
    struct profile *own = NEW(struct profile);
    *own = (struct profile){.name = receipt->profile, .summary = "the archive's own"};
    return own;
}

/* The options of an install that builds the same devices here. */
static strv build_options(const struct solver *solver, const struct profile *profile)
{
    const struct plan_request *request = solver->request;
    strv options = {0};
    if (!request->profile && profile->path)
        options = STRV("--profile", profile->name);
    if (!strv_has_all(settings_devices(&profile->settings), solver->devices))
        options = strv_concat(
            options, STRV("--set", str_fmt("devices=%s", strv_join(solver->devices, ","))));
    return strv_concat(options, request->options);
}

static const char *cpu_objection(const struct needs *needs, const struct cpu *cpu)
{
    if (!str_eq(needs->arch, cpu->arch))
        return str_fmt("it is for %s, and this machine is %s", needs->arch, cpu->arch);
    if (needs->cpu_model && !str_eq(needs->cpu_model, cpu->model))
        return str_fmt("its CPU device was built for the CPU model '%s', and this one is '%s'",
                       needs->cpu_model, cpu->model ?: "unknown");
    /* A virtual machine may hide some of a model's instructions. The levels' names sort. */
    if (needs->cpu_level && strverscmp(cpu->level ?: "", needs->cpu_level) < 0)
        return str_fmt("its CPU device needs the instructions of %s, and this CPU has those of %s",
                       needs->cpu_level, cpu->level ?: "no such level");
    return NULL;
}

/* "libLLVM" for libLLVM-16.so.1 and for libLLVM.so.19.1: the label of its packages. */
static const char *stem_of(const char *library)
{
    const strv found = str_match(library, "(-[0-9.]+)?\\.so(\\.[0-9.]+)?$");
    return str_ndup(library, strlen(library) - (found.count ? strlen(found.items[0]) : 0));
}

static bool is_of_llvm(const char *library)
{
    return strv_has(STRV("libLLVM", "libclang-cpp"), stem_of(library));
}

/* Why this distro's packages would not bring the LLVM that the archive was linked to, or NULL. */
static const char *llvm_objection(const struct solver *solver)
{
    const struct receipt *receipt = &solver->request->import->receipt;
    const char *major = version_major(receipt->choices.llvm.version);
    if (!solver->distro)
        return NULL;
    if (!strv_has(llvm_versions_offered(solver), major))
        return str_fmt("%s offers no LLVM %s here", solver->distro->manager, major);
    const char *prefix = template_expand(solver->distro->llvm_prefix, solver->vars, NULL);
    FOR_EACH (llvm, receipt->facts.llvm)
        if (str_eq(llvm->config, receipt->choices.llvm.path) && llvm->libdir &&
            str_eq(path_dir(llvm->libdir), prefix))
            return NULL;
    return str_fmt("it was built with an LLVM %s that is not the one that %s installs", major,
                   solver->distro->manager);
}

/* Adds the packages for a library that is missing, or says why it cannot be had. */
static const char *library_objection(const struct solver *solver, const struct library *needed,
                                     strv *packages)
{
    const struct library *found = libraries_find(solver->facts->libraries, needed->name);
    if (found) {
        strv lacking = {0};
        FOR_EACH (version, needed->versions)
            if (!strv_has(found->versions, *version))
                PUSH(lacking, *version);
        if (!lacking.count)
            return NULL;
        return str_fmt("it was built with a newer %s: %s here lacks %s",
                       str_starts(lacking.items[0], "GLIBC_") ? "C library" : "library",
                       needed->name, strv_join(lacking, ", "));
    }
    const strv names = packages_for(solver, stem_of(needed->name), solver->vars);
    const char *why = is_of_llvm(needed->name) ? llvm_objection(solver) : NULL;
    if (why || !names.count)
        return str_fmt("this machine lacks %s, and %s", needed->name,
                       why ?: why_no_package(solver));
    *packages = strv_union(*packages, names);
    return NULL;
}

static const char *objection(const struct solver *solver, strv *packages)
{
    const struct plan_request *request = solver->request;
    const struct needs *needs = &request->import->manifest.needs;
    const struct driver *driver = &solver->facts->driver;
    if (request->profile && !has_devices(&request->import->receipt.build, request->profile))
        return str_fmt("it has the device %s, and the profile %s is for another",
                       strv_join(solver->devices, " and "), request->profile->name);
    if (toolkit_too_new(needs->cuda, driver))
        return str_fmt("it needs a driver for CUDA %s, and this one goes up to CUDA %s",
                       needs->cuda, driver->cuda_version);
    const char *why = cpu_objection(needs, &solver->facts->cpu);
    FOR_EACH (library, needs->libraries)
        why = why ?: library_objection(solver, library, packages);
    return why;
}

/* The loader and the like, by this clsetup's recipe for that release. */
static bool add_run_needs(const struct solver *solver, strv *packages, struct error *err)
{
    const struct plan_request *request = solver->request;
    FOR_EACH (recipe, request->catalog->recipes.pocl)
        if (str_eq(recipe->version, request->import->receipt.choices.pocl.version))
            return remedy_needs(solver, recipe->run_needs, solver->vars, packages, err);
    return true;
}

static void add_import_steps(const struct solver *solver, struct plan *plan)
{
    const struct plan_request *request = solver->request;
    const struct receipt *receipt = &request->import->receipt;
    plan->why_new = why_new(request, "it did not come from this archive");
    plan->build = receipt->build;
    plan->work = str_fmt("%s/import-%.16s", request->places.works, receipt->origin.sha256);
    plan->licence = plan_libdevice_licence(&request->catalog->recipes, receipt);
    const char *stage = path_join(plan->work, "stage");
    PUSH(plan->steps, {.kind = STEP_IMPORT,
                       .summary = str_fmt("Unpack %s", path_base(request->import->path)),
                       .details = STRV(str_fmt("into %s", stage)),
                       .to = stage});
    if (request->verify)
        steps_verify(&plan->steps);
    add_store_steps(request, plan);
    if (!receipt->origin.suite_passed)
        PUSH(plan->warnings, "PoCL's suite had not passed where the archive was made, and cannot "
                             "run here without a build, so the install will be unverified");
    const fix_list lacking = shortfall_of(receipt, &request->catalog->recipes, solver->facts).fixes;
    if (lacking.count)
        PUSH(plan->warnings,
             str_fmt("the archive lacks %zu of the fixes that this clsetup has. This builds PoCL "
                     "with them: %s",
                     lacking.count, plan->build_instead));
}

static bool import_stays(const struct plan_request *request)
{
    const struct installed *installed = &request->installed;
    return installed->generation && !installed->fault &&
           str_eq(installed->generation->receipt.origin.sha256,
                  request->import->receipt.origin.sha256);
}

bool plan_import(struct solver *solver, const struct profile *profile, struct plan *plan,
                 struct error *err)
{
    const struct plan_request *request = solver->request;
    const struct receipt *receipt = &request->import->receipt;
    const struct choices *choices = &receipt->choices;
    choices_add_vars(choices, &solver->vars);
    const strv options = build_options(solver, profile);
    const char *build = strv_command(
        strv_concat(strv_concat(STRV("clsetup", "install"), options), request->store_options));
    strv packages = {0};
    const char *why = objection(solver, &packages);
    if (why)
        return FAIL(err, ERROR_UNFIT, str_fmt(BUILD_INSTEAD "%s", build),
                    "%s does not fit this machine: %s", receipt->origin.from, why);
    if (!add_run_needs(solver, &packages, err))
        return false;
    const bool stays = import_stays(request);
    *plan = stays ? plan_for_generation(request->installed.generation, solver->facts, request)
                  : (struct plan){0};
    plan->profile = profile->name;
    plan->profile_why = profile->summary ?: "a profile of your own";
    plan->options = options;
    plan->build_instead = build;
    plan->choices = (struct choices){
        .pocl = {choices->pocl.version, NULL, "the archive holds it, so nothing is built"},
        .llvm = {choices->llvm.version, NULL, "only its run-time libraries are needed"},
        .cuda = {choices->cuda.version, NULL, "it was built with it; no toolkit is needed"},
    };
    add_packages_step(solver->distro, packages, plan);
    if (stays)
        add_upkeep_steps(request, plan);
    else
        add_import_steps(solver, plan);
    return true;
}
