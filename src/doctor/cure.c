#include "doctor/cure.h"

#include "base/fs.h"
#include "doctor/position.h"
#include "recipe/condition.h"

static void add_setting(struct cure *cure, strv variables, strv arguments, const char *reason)
{
    strv parts = {0};
    if (variables.count)
        PUSH(parts, str_fmt("Set %s.", strv_command(variables)));
    if (arguments.count)
        PUSH(parts, str_fmt("Added %s.", strv_command(arguments)));
    PUSH(cure->explanation, strv_join(strv_concat(parts, STRV(reason)), " "));
    cure->variables = strv_concat(cure->variables, variables);
    cure->arguments = strv_concat(cure->arguments, arguments);
}

/* Afterwards the device is the first that the program sees. */
static void choose_device(struct cure *cure, const struct platform *platform)
{
    strv gpus = {0};
    cure->device = platform->devices.items;
    FOR_EACH (device, platform->devices) {
        if (!str_eq(device->type, "gpu"))
            continue;
        cure->device = gpus.count ? cure->device : device;
        PUSH(gpus, "cuda");
    }
    if (gpus.count && gpus.count < platform->devices.count)
        add_setting(cure, STRV(str_fmt("POCL_DEVICES=%s", strv_join(gpus, " "))), (strv){0},
                    "That hides the processor.");
}

static strv expanded(strv templates, var_list vars)
{
    strv texts = {0};
    FOR_EACH (template, templates)
        PUSH(texts, template_expand(*template, vars, NULL));
    return texts;
}

struct cure cure_for(const struct application *application, const struct platform *platform,
                     strv command)
{
    struct cure cure = {0};
    choose_device(&cure, platform);
    var_list vars = {0};
    position_add_vars(&(struct position){.platform = platform, .device = cure.device}, &vars);
    vars_add(&vars, "command.program", path_base(command.items[0]));
    FOR_EACH (word, command)
        vars_add(&vars, "command.word", *word);
    FOR_EACH (setting, application->settings)
        if (conditions_hold(setting->rule.when, vars))
            add_setting(&cure, expanded(setting->variables, vars),
                        expanded(setting->arguments, vars),
                        template_join(setting->message, " ", vars));
    return cure;
}
