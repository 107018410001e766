/* Telling a user of the fixes that a generation lacks, and how to get them. */
#pragma once

#include "knowledge/finding.h"
#include "workflow/planning.h"

/* By the recipes that the generation's own install would read today. */
struct shortfall shortfall_find(const struct context *context, const struct generation *generation,
                                const struct facts *facts);
/* The warning for a generation that lacks some. `proof` is that generation's. */
struct finding shortfall_finding(const struct context *context, const struct generation *generation,
                                 const struct shortfall *shortfall, const struct proof *proof);
/* Puts "missing_fixes" in the JSON answer. */
void shortfall_answer(const struct context *context, fix_list fixes);
/* That, and the warning if there is one: in the answer, or else on the screen. */
void shortfall_tell(const struct context *context, const struct generation *generation,
                    const struct shortfall *shortfall, const struct proof *proof);
/* The same, of the active generation. */
void shortfall_tell_active(const struct context *context, const struct planning *planning);
/* "lacks 3 fixes" */
const char *shortfall_count(fix_list fixes);
