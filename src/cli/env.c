/* `env` and `run`: showing programs one install and nothing else. */
#include "base/env.h"
#include "cli/cli.h"
#include "doctor/cure.h"
#include "probe/trial.h"
#include "terminal/screen.h"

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

static void tell_cure(const struct application *application, const struct cure *cure)
{
    print_paragraph(
        stderr, "clsetup: ",
        str_fmt("%s gets %s, and no other OpenCL.", application->title, cure->device->name));
    FOR_EACH (paragraph, cure->explanation)
        print_paragraph(stderr, "clsetup: ", *paragraph);
}

/* Changes the command and its environment. */
static bool suit_application(const struct context *context, strv *argv, strv *env,
                             struct error *err)
{
    struct application application;
    if (!application_find(context->config, context->options.application, &application, err))
        return false;
    const struct trial listing = trial_listing(*env);
    if (!listing.platforms.count || !listing.platforms.items->devices.count)
        return FAIL(err, ERROR_FAILED, "To find out why, run: clsetup doctor",
                    "the install has no device for %s", application.title);
    const struct cure cure = cure_for(&application, listing.platforms.items, *argv);
    if (!context->options.quiet)
        tell_cure(&application, &cure);
    *argv = strv_concat(*argv, cure.arguments);
    *env = env_with(*env, cure.variables);
    return true;
}

bool command_run(struct context *context, struct error *err)
{
    strv argv = context->options.arguments;
    const char *vendors = NULL;
    if (!argv.count)
        return FAIL(err, ERROR_INPUT, "For example: clsetup run -- clinfo", "run needs a program");
    if (!find_vendors(context, &vendors, err))
        return false;
    strv env = env_only_vendors(env_current(), vendors);
    if (context->options.application && !suit_application(context, &argv, &env, err))
        return false;
    proc_exec(argv, env);
    return FAIL(err, ERROR_FAILED, "Check the program's name.", "cannot run %s: %s", argv.items[0],
                strerror(errno));
}
