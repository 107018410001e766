#include "cli/cli.h"

bool command_plan(struct context *context, struct error *err)
{
    struct planning planning = {0};
    if (!planning_make(context, &planning, err))
        return false;
    context->json = planning_json(&planning);
    if (!context->options.json)
        planning_print(stdout, &planning, true);
    return true;
}
