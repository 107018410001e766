/* One function for each kind of step. */
#pragma once

#include "apply/apply.h"

typedef bool step_fn(struct run *run, const struct step *step, struct error *err);

step_fn step_packages, step_keep, step_release;
step_fn step_fetch;
step_fn step_unpack, step_import;
step_fn step_patch, step_configure, step_build, step_stage;
step_fn step_verify, step_tests, step_suite, step_coexist;
/* step_verify(), where the known faults of a generation that lacks fixes are only a warning. */
step_fn step_verify_knowing;
step_fn step_publish, step_activate, step_prune, step_in_store, step_unregister, step_repair;
step_fn step_clean;

/* For a step that finds out which others it needs. */
bool run_steps(struct run *run, step_list steps, struct error *err);
/* One of the operations on the store. `reply` may be NULL. */
bool store_call(const struct run *run, const json_t *request, json_t **reply, struct error *err);
bool store_record(const struct run *run, const struct changes *more, struct error *err);

/* Added to the name of a work folder in which only the tests were built again. */
#define TESTS_SUFFIX "-tests"
bool work_is_configured(const char *work);
bool work_has_built(const char *work, strv targets);
/* Whether the machine went down during a build, which may have left files half written. */
bool work_is_torn(const char *work);
bool work_note_configured(const char *work, struct error *err);
bool work_note_building(const char *work, struct error *err);
/* The build has ended, and has made these. */
bool work_note_built(const char *work, strv targets, struct error *err);
/* Removes what an unfinished preparation has left. */
bool work_reset(const struct plan *plan, struct error *err);
/* Removes the work folders of one build. */
bool work_remove(const char *works, const char *key, struct error *err);
/* The stores that it was built for. */
strv work_users(const char *work);
/* Takes its lock, and adds the store to those. */
bool work_claim(const char *work, const char *prefix, struct error *err);
/* Takes this store off a build's list, and removes its folders unless one of `others` has it. */
bool work_release(const char *works, const char *key, strv others, struct error *err);
