/* `env` and `run`: showing programs one install and nothing else. */
#include "base/env.h"
#include "cli/cli.h"

#include <errno.h>
#include <string.h>

/* The active generation holds one .icd, so it serves as a vendors folder. */
static bool find_vendors(struct context *context, const char **vendors, struct error *err)
{
    places_find_store(context);
    *vendors = str_fmt("%s/current", context->places.prefix);
    return places_expect_install(context, err);
}

bool command_env(struct context *context, struct error *err)
{
    const char *vendors = NULL;
    if (!find_vendors(context, &vendors, err))
        return false;
    vendors = str_fmt("%s/", vendors); /* as env_only_vendors() sets it */
    context->json = json_pack("{s:{s:o}, s:[s]}", "set", "OCL_ICD_VENDORS", json_of_text(vendors),
                              "unset", "OCL_ICD_FILENAMES");
    if (!context->options.json)
        printf("export OCL_ICD_VENDORS=%s\nunset OCL_ICD_FILENAMES\n", str_quote(vendors));
    return true;
}

bool command_run(struct context *context, struct error *err)
{
    const strv argv = context->options.arguments;
    const char *vendors = NULL;
    if (!argv.count)
        return FAIL(err, ERROR_INPUT, "For example: clsetup run -- clinfo", "run needs a program");
    if (!find_vendors(context, &vendors, err))
        return false;
    proc_exec(argv, env_only_vendors(env_current(), vendors));
    return FAIL(err, ERROR_FAILED, "Check the program's name.", "cannot run %s: %s", argv.items[0],
                strerror(errno));
}
