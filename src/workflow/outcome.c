#include "workflow/outcome.h"

#include "base/env.h"
#include "base/fs.h"
#include "detect/detect.h"
#include "probe/platforms.h"
#include "store/store.h"
#include "terminal/progress.h"
#include "terminal/screen.h"

void outcome_checks(json_t *json, bool ok, const struct verification *verification)
{
    /* The GPU, where there are both. */
    const struct device *shown = NULL;
    FOR_EACH (device, verification->platform.devices)
        if (!shown || (str_eq(device->type, "gpu") && !str_eq(shown->type, "gpu")))
            shown = device;
    json_object_set_new(json, "ok", json_boolean(ok));
    json_object_set_new(json, "device",
                        json_pack("{s:o, s:o}", "name", json_of_text(shown ? shown->name : NULL),
                                  "type", json_of_text(shown ? shown->type : NULL)));
    json_object_set_new(
        json, "checks",
        record_encode_all(&check_record, verification->checks.items, verification->checks.count));
}

static bool is_system_wide(const struct context *context)
{
    return str_eq(context->places.vendors, SYSTEM_VENDORS);
}

static void add_platforms(const struct context *context, const struct run *run, strv *lines)
{
    strv env = env_current();
    if (!is_system_wide(context))
        env = env_only_vendors(env, context->places.vendors);
    platform_list platforms = {0};
    struct error problem = {0};
    if (!platforms_ask((struct probe_call){.env = env, .journal = &context->journal}, &platforms,
                       &problem)) {
        PUSH(*lines, str_fmt("warning: listing the platforms failed: %s", problem.message));
        return;
    }
    json_object_set_new(context->json, "platforms",
                        record_encode_all(&platform_record, platforms.items, platforms.count));
    PUSH(*lines, is_system_wide(context) ? "Programs see these platforms, in this order:"
                                         : str_fmt("%s gives these platforms, in this order:",
                                                   context->places.vendors));
    bool seen = false;
    FOR_EACH (platform, platforms) {
        const bool ours = str_eq(platform->version, run->verification.platform.version);
        seen = seen || ours;
        PUSH(*lines, str_fmt("  %td. %s%s", platform - platforms.items, platform->name,
                             ours ? " (clsetup)" : ""));
        FOR_EACH (device, platform->devices)
            PUSH(*lines, str_fmt("       %s (%s)", device->name, device->type));
    }
    if (!platforms.count)
        PUSH(*lines, "  none");
    if (run->generation && !seen)
        PUSH(*lines, "warning: the new platform is not among them. Look for OCL_ICD_VENDORS, "
                     "POCL_DEVICES or LD_LIBRARY_PATH in your environment.");
}

static void add_conda(const struct context *context, const struct run *run, strv *lines)
{
    const strv blind = detect_blind_conda(run->verification.library);
    json_object_set_new(context->json, "conda_without_platform", json_of_texts(blind));
    FOR_EACH (prefix, blind) {
        const char *vendors = str_quote(path_join(*prefix, "etc/OpenCL/vendors"));
        PUSH(*lines, str_fmt("The conda environment %s has a loader of its own, which cannot see "
                             "the new platform. To show it there:",
                             *prefix));
        PUSH(*lines, str_fmt("  mkdir -p %s && ln -sf %s %s/" ICD_NAME, vendors,
                             str_quote(entry_target(context->places.prefix)), vendors));
    }
}

static void print_next(const struct context *context, const struct run *run)
{
    const bool own = run->generation && !is_system_wide(context);
    const char *through = own ? str_fmt("%s -- ", places_command(context, "run")) : "";
    tip_list tips = {0};
    if (env_which(env_current(), "clinfo"))
        PUSH(tips, {str_fmt("%sclinfo -l", through), "list the devices"});
    PUSH(tips, {str_fmt("%sclsetup bench", through), "measure the speed"});
    PUSH(tips, {str_fmt("%sclsetup doctor --for pyopencl", through),
                "select the device in an application"});
    if (run->generation)
        PUSH(tips, {places_command(context, "verify"), "check again after a driver update"});
    putchar('\n');
    print_tips("Try next:", tips);
}

void outcome_installed(const struct context *context, const struct run *run, enum verdict verdict,
                       double seconds)
{
    const struct options *options = &context->options;
    const bool stays = run->plan->generation;
    const bool idle = stays && !run->plan->steps.count;
    const bool verified = verdict == VERDICT_VERIFIED;
    const struct import *import = run->request->import;
    strv lines = STRV("");
    if (run->generation) {
        json_object_set_new(context->json, "generation", json_integer(run->generation));
        PUSH(lines, str_fmt("PoCL %s is %s %s %s, as generation %ld in %s.",
                            run->plan->choices.pocl.version,
                            idle ? "already installed" : "installed", verified ? "and" : "but",
                            verdict_word(verdict), run->generation, context->places.prefix));
        if (import && verified && !stays)
            PUSH(lines,
                 "PoCL's suite passed where it was built, and all other checks passed here.");
        if (!stays)
            PUSH(lines, str_fmt("That took %s.", progress_duration(seconds)));
    } else {
        PUSH(lines, "The packages are there. This profile runs no check of its own.");
    }
    /* Listing them wakes every GPU, which takes seconds. */
    if (!options->no_verify && (!idle || options->json))
        add_platforms(context, run, &lines);
    if (import && verdict == VERDICT_UNVERIFIED && !options->no_verify)
        PUSH(lines, str_fmt("Every check but PoCL's suite has passed. With the tools of a build, "
                            "this runs the suite too: %s",
                            places_command(context, "verify")));
    else if (run->generation && verdict == VERDICT_UNVERIFIED)
        PUSH(lines,
             str_fmt("Where it is to run, prove it with: %s", places_command(context, "verify")));
    if (run->generation && !is_system_wide(context)) {
        PUSH(lines, "It is not registered system-wide. Use it with one of:");
        PUSH(lines, str_fmt("  %s -- PROGRAM", places_command(context, "run")));
        PUSH(lines, str_fmt("  eval \"$(%s)\"", places_command(context, "env")));
    }
    if (run->generation)
        add_conda(context, run, &lines);
    screen_tell(options, lines);
    if (verified && !idle && !options->json && !options->quiet)
        print_next(context, run);
}
