/* The commands. Each has a file here, and table.c lists them with their options. */
#pragma once

#include "workflow/inspection.h"

typedef bool command_fn(struct context *context, struct error *err);

command_fn command_detect, command_plan, command_install, command_verify, command_env, command_run,
    command_status, command_rollback, command_uninstall, command_doctor, command_explain,
    command_compile, command_bench, command_fetch, command_export, command_completions,
    command_overview;

/* `doctor --fix`: shows the findings and the repairs, asks, makes them, and looks again. */
bool command_doctor_fix(struct context *context, struct inspection *inspection, struct error *err);
/* `doctor --report` */
void command_doctor_report(const struct context *context, const struct inspection *inspection,
                           finding_list findings);

int cli_main(strv args);
