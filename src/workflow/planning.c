#include "workflow/planning.h"

#include "apply/apply.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/sha256.h"
#include "detect/detect.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

#include <string.h>
#include <unistd.h>

static bool check_options(const struct options *options, struct error *err)
{
    if (options->facts && options->sysroot)
        return FAIL(err, ERROR_INPUT, NULL, "give --facts or --sysroot, not both");
    if (options->offline && options->mirror)
        return FAIL(err, ERROR_INPUT, NULL, "give --offline or --mirror, not both");
    if (options->sysroot && !fs_is_dir(options->sysroot))
        return FAIL(err, ERROR_INPUT, NULL, "--sysroot needs a folder, and %s is none",
                    options->sysroot);
    if (options->no_verify && !options->profile && !options->from)
        return FAIL(err, ERROR_INPUT, "Add --profile wsl-nvidia, linux-nvidia or cpu.",
                    "--no-verify needs a --profile, as this may not be the machine that it is for");
    if (options->mirror && !str_eq(options->mirror, MIRROR_DISTRO) &&
        !value_check(VALUE_URL, options->mirror, err))
        return FAIL(err, ERROR_INPUT, err->hint, "--mirror needs a URL or 'distro', not '%s'",
                    strrchr(options->mirror, '@') ?: options->mirror);
    return true;
}

bool planning_load_some(const struct context *context, struct planning *planning, struct error *err)
{
    const struct options *options = &context->options;
    const struct places *places = &context->places;
    struct plan_request *request = &planning->request;
    *request = (struct plan_request){
        .catalog = &planning->catalog,
        .profile = options->profile ? &planning->profile : NULL,
        .places = *places,
        .verify = !options->no_verify,
        .offline = options->offline,
        .mirror = options->mirror,
        .jobs = options->jobs,
        .rebuild = options->rebuild,
        .store_needs_root = places_need_root(context, STRV(places->vendors)),
        .has_root = geteuid() == 0,
    };
    if (!check_options(options, err))
        return false;
    FOR_EACH (setting, options->settings)
        if (!settings_assign(&request->settings, *setting, err))
            return FAIL(err, ERROR_INPUT, err->hint, "--set %s: %s", *setting, err->message);
    return catalog_load(context->config, options->recipes, &planning->catalog, err);
}

bool planning_load(const struct context *context, struct planning *planning, struct error *err)
{
    if (!planning_load_some(context, planning, err))
        return false;
    const error_list skipped = planning->catalog.recipes.skipped;
    if (skipped.count) {
        *err = skipped.items[0];
        return false;
    }
    const char *profile = context->options.profile;
    return !profile || catalog_profile(&planning->catalog, profile, &planning->profile, err);
}

static void add_option(strv *list, const char *name, const char *value)
{
    if (value)
        *list = strv_concat(*list, STRV(name, value));
}

strv planning_options(const struct options *options, const struct plan_request *request)
{
    const struct settings *settings = &request->settings;
    const bool own_file = options->profile && !str_eq(options->profile, request->profile->name);
    const char *const keys[][2] = {{"devices", settings->devices},
                                   {"pocl", settings->pocl},
                                   {"llvm", settings->llvm},
                                   {"cuda", settings->cuda}};
    strv list = {0};
    add_option(&list, "--profile", own_file ? request->profile->path : options->profile);
    for (size_t i = 0; i < COUNT(keys); i++)
        add_option(&list, "--set", keys[i][1] ? str_fmt("%s=%s", keys[i][0], keys[i][1]) : NULL);
    FOR_EACH (dir, options->recipes)
        add_option(&list, "--recipes", *dir);
    add_option(&list, "--mirror", options->mirror);
    add_option(&list, "--cache", options->cache);
    return list;
}

static void add_hints(const struct settings *settings, struct detect_request *request)
{
    if (setting_is_path(settings->llvm))
        strv_add_new(&request->llvm_hints, settings->llvm);
    if (setting_is_path(settings->cuda))
        strv_add_new(&request->cuda_hints, settings->cuda);
}

bool planning_look(const struct context *context, struct planning *planning, struct error *err)
{
    if (context->options.facts)
        return facts_load(context->options.facts, &planning->facts, err);
    const struct places *places = &context->places;
    struct detect_request request = {
        .sysroot = context->options.sysroot ? fs_realpath(context->options.sysroot) : NULL,
        .vendors = context->options.vendors ?: SYSTEM_VENDORS,
        .work = places->works,
        .cache = places->cache,
        .store = places->prefix,
        .tools = catalog_tools(&planning->catalog),
    };
    add_hints(&planning->request.settings, &request);
    FOR_EACH (profile, planning->catalog.profiles)
        add_hints(&profile->settings, &request);
    const struct import *import = planning->request.import;
    if (import) {
        request.libraries = import->manifest.needs.libraries;
        request.library_folders = import->manifest.needs.library_folders;
    }
    planning->facts = detect(&request);
    return interrupt_check(err);
}

static void note_spare(const struct generation *generation, struct plan_request *request)
{
    const struct source *source = &generation->receipt.build.source;
    const char *path = str_fmt("%s/source/%s", generation->dir, source->file ?: "");
    if (str_eq(sha256_file(path), source->sha256))
        request->spare = (struct stored_file){.path = path, .sha256 = source->sha256};
}

struct survey planning_survey_of(const struct context *context, const struct planning *planning,
                                 const struct generation *generation)
{
    const struct places *places = &context->places;
    struct survey survey = survey_make(&planning->request.store, generation, places->vendors,
                                       &planning->facts, places->proofs);
    survey.gpus_hidden = planning->survey.gpus_hidden;
    return survey;
}

bool planning_survey(const struct context *context, struct planning *planning, struct error *err)
{
    const struct places *places = &context->places;
    struct plan_request *request = &planning->request;
    if (options_name_machine(&context->options))
        return true;
    if (!store_read(places->prefix, &request->store, err))
        return false;
    request->configured = works_configured(places->works);
    const struct generation *generation = store_find(&request->store, request->store.current);
    if (!generation)
        return true;
    struct survey *survey = &planning->survey;
    *survey =
        survey_make(&request->store, generation, places->vendors, &planning->facts, places->proofs);
    const struct health *health = &survey->health;
    planning->driver_cause =
        health->fault == FAULT_NO_DRIVER ? driver_cause(&planning->facts) : (struct finding){0};
    survey->gpus_hidden = str_eq(planning->driver_cause.id, "gpus-hidden");
    const struct state state = state_of(survey);
    request->installed = (struct installed){
        .generation = generation,
        .fault = health->fault == FAULT_NO_DRIVER ? NULL : health->problem,
        .lost_libraries = health->fault == FAULT_LIBRARIES,
        .registered = survey_is_registered(survey),
        .unrecorded = !changes_list(&request->store.changes, places->vendors),
        .needs_checks = state.changed || !state.proven,
        .needs_suite = state.needs_suite && !state.proven,
        .neighbours = verify_neighbours(places->vendors).count,
        .shortfall = shortfall_find(context, generation, &planning->facts),
    };
    note_spare(generation, request);
    return interrupt_check(err);
}

bool planning_installed(struct context *context, struct planning *planning, struct error *err)
{
    struct plan_request *request = &planning->request;
    if (!places_read_store(context, &request->store, err))
        return false;
    request->places = context->places;
    request->jobs = context->options.jobs;
    request->store_options = places_install_options(context);
    request->store_needs_root = places_need_root(context, STRV(context->places.vendors));
    return !request->store.current ||
           (planning_look(context, planning, err) && planning_survey(context, planning, err));
}

static void note_if_cached(const struct source *source, struct plan_request *request)
{
    if (str_eq(sha256_file(path_join(request->places.cache, source->file)), source->sha256))
        PUSH(request->cached, source->sha256);
}

void planning_look_in_cache(struct planning *planning)
{
    const struct recipes *recipes = &planning->catalog.recipes;
    struct plan_request *request = &planning->request;
    FOR_EACH (recipe, recipes->pocl)
        note_if_cached(&recipe->source, request);
    FOR_EACH (recipe, recipes->cuda)
        FOR_EACH (archive, recipe->archives)
            note_if_cached(&archive->source, request);
}

/* Sets `again` when the manager lacks a package, so that the plan must do without it. */
static bool simulate(const struct context *context, struct planning *planning, bool *again,
                     struct error *err)
{
    const struct package_request *packages = &planning->plan.packages;
    const struct manager *manager = manager_find(packages->manager);
    const char *later = "that comes after the lists are refreshed, before anything is installed";
    if (options_name_machine(&context->options)) {
        planning->simulation = str_fmt("%s was not asked about this plan", manager->name);
        return true;
    }
    if (manager->simulate_needs_root) {
        planning->simulation = str_fmt("%s was not asked yet: %s", manager->name, later);
        return true;
    }
    struct simulation simulation = packages_simulate(packages, &(struct journal){0});
    if (simulation.unknown.count && packages_lists_fresh(manager)) {
        FOR_EACH (name, simulation.unknown) {
            *again = *again || !strv_has(planning->request.unavailable, *name);
            strv_add_new(&planning->request.unavailable, *name);
        }
    }
    if (!simulation.result.ok) {
        planning->simulation =
            str_fmt("%s could not check this with the lists that it has: %s", manager->name, later);
        return true;
    }
    packages_add_sizes(packages, &simulation);
    planning->plan.steps.items[0].download_bytes = simulation.download_bytes;
    planning->simulation =
        str_fmt("%s's simulation adds %zu packages (%s to download), and removes none",
                manager->name, simulation.added.count, str_size(simulation.download_bytes));
    return packages_harmless(packages, &simulation, err);
}

bool planning_make(const struct context *context, struct planning *planning, struct error *err)
{
    if (!planning_load(context, planning, err) || !siting_check(context, err) ||
        !importing_open(context, planning, err) || !planning_look(context, planning, err) ||
        !planning_survey(context, planning, err))
        return false;
    planning->request.options = planning_options(&context->options, &planning->request);
    planning->request.store_options = places_install_options(context);
    if (planning->survey.health.fault == FAULT_UNKNOWN && !context->options.rebuild)
        return verdict_broken(context, planning, planning->survey.health.problem, NULL, err);
    planning_look_in_cache(planning);
    for (bool again = true; again;) {
        again = false;
        planning->simulation = NULL;
        if (!plan_make(&planning->facts, &planning->request, &planning->plan, err)) {
            if (!options_name_machine(&context->options))
                driver_explain_refusal(&planning->facts, err);
            return false;
        }
        if (planning->plan.packages.names.count && !simulate(context, planning, &again, err))
            return false;
    }
    if (planning->request.store.changes.damage)
        PUSH(planning->plan.warnings, planning->request.store.changes.damage);
    planning->plan.warnings =
        strv_concat(planning->plan.warnings, siting_warnings(context, &planning->plan));
    return interrupt_check(err);
}
