/* Gathers what the planner needs, and shows what it made. */
#pragma once

#include "context/context.h"
#include "knowledge/finding.h"
#include "verify/state.h"

struct planning {
    struct catalog catalog;
    struct profile profile;
    struct plan_request request;
    struct facts facts;
    struct survey survey;        /* of the active generation, if there is one */
    struct finding driver_cause; /* if that cannot use the driver */
    struct plan plan;
    const char *simulation; /* what the package manager said of the plan; NULL without packages */
};

/* Reads the recipes, the profile and the settings. */
bool planning_load(const struct context *context, struct planning *planning, struct error *err);
/* For a command that only looks: no profile, and a bad file in the configuration is left out. */
bool planning_load_some(const struct context *context, struct planning *planning,
                        struct error *err);
/* Looks at the machine, or at what --sysroot or --facts name. */
bool planning_look(const struct context *context, struct planning *planning, struct error *err);
/* Reads the store, and sees how its active generation stands on that machine. */
bool planning_survey(const struct context *context, struct planning *planning, struct error *err);
/* The same survey, of any generation of that store. */
struct survey planning_survey_of(const struct context *context, const struct planning *planning,
                                 const struct generation *generation);
void planning_look_in_cache(struct planning *planning);
/* All of the above; then plans, and lets the package manager object. */
bool planning_make(const struct context *context, struct planning *planning, struct error *err);
/* For a command that needs no recipe: finds the store, and surveys it if it has an install. */
bool planning_installed(struct context *context, struct planning *planning, struct error *err);

/* importing.c: puts the archive that --from names, if any, in the request. */
bool importing_open(const struct context *context, struct planning *planning, struct error *err);

/* driver.c: doctor's finding on this machine's driver. It has no id where doctor knows no more than
 * that the driver fails. */
struct finding driver_cause(const struct facts *facts);
/* Makes that the hint of an error that quotes the driver's problem. */
void driver_explain_refusal(const struct facts *facts, struct error *err);

/* The options that make these choices again, from any folder. */
strv planning_options(const struct options *options, const struct plan_request *request);

/* summary.c: the plan as text and as JSON. Without `whole`, the commands of the build are left out.
 */
void planning_print_steps(FILE *out, const struct planning *planning, bool whole);
json_t *planning_steps_json(const struct planning *planning);
void planning_print(FILE *out, const struct planning *planning, bool whole);
json_t *planning_json(const struct planning *planning);
/* "Ubuntu 22.04.5 LTS under WSL2, NVIDIA GeForce RTX 4070" */
const char *machine_summary(const struct facts *facts);
/* Where an imported generation came from, and where and when it was built. */
const char *origin_summary(const struct receipt *receipt);
/* null for a build, and for NULL. */
json_t *origin_json(const struct receipt *receipt);
