/* One look of `doctor` at the machine. */
#pragma once

#include "doctor/doctor.h"
#include "workflow/planning.h"

struct inspection {
    struct planning planning;
    struct diagnosis diagnosis;
    struct error store_error; /* why the store cannot be read, if it has a message */
};

bool inspection_make(struct context *context, struct inspection *inspection, struct error *err);
/* Runs the command that the arguments name. inspection_make() does that, if there are any. */
bool inspection_watch(struct context *context, const struct knowledge *knowledge,
                      struct watched_program *program, struct error *err);
/* Findings for the user's own INI files. */
void inspection_add_remarks(struct inspection *inspection, error_list skipped, strv remarks);
