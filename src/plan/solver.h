/* The parts of plan_make(). */
#pragma once

#include "plan/plan.h"
#include "recipe/condition.h"

struct solver {
    const struct facts *facts;
    const struct plan_request *request;
    struct settings settings;
    strv devices;
    var_list vars;                        /* of the machine and the profile */
    const struct packages_recipe *distro; /* NULL: no recipe knows it */
};

/* An LLVM that is installed, or that packages would bring. */
struct llvm_option {
    struct llvm llvm;
    strv packages;
};
typedef VEC(struct llvm_option) llvm_options;

struct toolkit_option {
    struct toolkit toolkit;
    const struct cuda_recipe *recipe; /* NULL: it is installed */
    const char *why;
};

struct solution {
    const struct pocl_recipe *recipe;
    struct llvm_option llvm;
    struct toolkit_option cuda;
    strv packages;
    var_list vars; /* with the choices */
    struct choices choices;
    strv warnings;
};

/* The major versions in the distro's packages. There must be a recipe for the distro. */
strv llvm_versions_offered(const struct solver *solver);
/* Each LLVM that could be used; `reasons` gets a line on every one that was considered. */
llvm_options find_llvms(const struct solver *solver, strv *reasons);
bool choose_toolkit(const struct solver *solver, const struct pocl_recipe *recipe,
                    struct toolkit_option *option, struct error *err);
/* Fails if --offline or --mirror leave no way to this download. */
bool source_reachable(const struct solver *solver, const struct source *source, struct error *err);
void add_fetch_step(const struct plan_request *request, const struct source *source, bool prepares,
                    struct plan *plan);

/* Whether the request rules out packages. */
bool packages_barred(const struct solver *solver);
/* The distro's packages for a need's label; empty if there are none to be had. */
strv packages_for(const struct solver *solver, const char *label, var_list vars);
/* Why packages_for() has found none. */
const char *why_no_package(const struct solver *solver);
/* `distro` may be NULL. */
void add_packages_step(const struct packages_recipe *distro, strv names, struct plan *plan);
/* Adds the packages for what is missing, or fails where none would help. */
bool remedy_needs(const struct solver *solver, need_list needs, var_list vars, strv *packages,
                  struct error *err);

/* Adds the versions of PoCL, LLVM and CUDA. */
void choices_add_vars(const struct choices *choices, var_list *vars);

bool solve(const struct solver *solver, struct solution *solution, struct error *err);
bool describe_build(const struct solver *solver, const struct solution *solution,
                    struct build *build, struct error *err);
bool check_disks(const struct solver *solver, const struct solution *solution,
                 const struct plan *plan, struct error *err);

/* Whether the active generation is what the request asks for. It then needs none of the tools that
 * it was built with. */
bool installed_fits(const struct solver *solver, struct solution *solution);
/* Why the active generation is replaced: `otherwise`, if nothing is wrong with it. */
const char *why_new(const struct plan_request *request, const char *otherwise);
/* What a generation that stays needs: perhaps its checks, its entry, or nothing. */
void add_upkeep_steps(const struct plan_request *request, struct plan *plan);
/* From the stage to the active generation. */
void add_store_steps(const struct plan_request *request, struct plan *plan);
/* For the repairs in the store's record, the last first. */
void add_undo_steps(const struct plan_request *request, struct plan *plan);

/* import.c: the profile whose refusals apply. `usual`, the machine's default, may be NULL. */
const struct profile *import_profile(const struct plan_request *request,
                                     const struct profile *usual);
bool plan_import(struct solver *solver, const struct profile *profile, struct plan *plan,
                 struct error *err);
