/* `env` and `run`: showing programs one install and nothing else. */
#include "base/env.h"
#include "cli/cli.h"

#include <errno.h>
#include <string.h>

/* Khronos's loader adds the ICDs that this names, whatever else it is told. */
#define EXTRA_ICDS "OCL_ICD_FILENAMES"

/* The active generation holds one .icd, so it serves as a vendors folder. */
static bool find_vendors(struct context *context, const char **vendors, struct error *err)
{
    places_find_store(context);
    *vendors = str_fmt("%s/current/", context->places.prefix);
    return places_expect_install(context, err);
}

bool command_env(struct context *context, struct error *err)
{
    const char *vendors = NULL;
    if (!find_vendors(context, &vendors, err))
        return false;
    context->json = json_pack("{s:{s:o}, s:[s]}", "set", "OCL_ICD_VENDORS", json_of_text(vendors),
                              "unset", EXTRA_ICDS);
    if (!context->options.json)
        printf("export OCL_ICD_VENDORS=%s\nunset " EXTRA_ICDS "\n", str_quote(vendors));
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
    proc_exec(argv, env_with(env_without(env_current(), STRV(EXTRA_ICDS)),
                             STRV(str_fmt("OCL_ICD_VENDORS=%s", vendors))));
    return FAIL(err, ERROR_FAILED, "Check the program's name.", "cannot run %s: %s", argv.items[0],
                strerror(errno));
}
