#include "cli/cli.h"
#include "detect/detect.h"
#include "terminal/screen.h"
#include "workflow/execute.h"

static const char *offline_install(const struct context *context, const struct planning *planning)
{
    struct options options = context->options;
    options.mirror = NULL;
    if (options_name_machine(&options))
        options.cache = "FOLDER";
    return strv_command(strv_concat(STRV("clsetup", "install", "--offline"),
                                    planning_options(&options, &planning->request)));
}

static strv summary(const struct context *context, const struct planning *planning)
{
    const struct plan *plan = &planning->plan;
    const bool another = options_name_machine(&context->options);
    strv lines = {0};
    PUSH(lines, "");
    PUSH(lines, plan->steps.count
                    ? str_fmt("These are in %s, with the right checksums:", context->places.cache)
                    : "This profile downloads nothing.");
    FOR_EACH (step, plan->steps)
        PUSH(lines, str_fmt("  %s", step->source.file));
    if (plan->packages.names.count) {
        const struct manager *manager = manager_find(plan->packages.manager);
        PUSH(lines, str_fmt("The plan also has packages, which --offline does not install. While "
                            "%s machine can reach them, run%s:",
                            another ? "that" : "this", another ? " there" : ""));
        PUSH(lines, str_fmt("  sudo %s",
                            strv_command(manager_command(manager->install, plan->packages.names))));
    }
    if (plan->steps.count) {
        PUSH(lines, another ? "Copy the files to a FOLDER on that machine, and run there:"
                            : "This then needs no network:");
        PUSH(lines, str_fmt("  %s", offline_install(context, planning)));
    }
    return lines;
}

bool command_fetch(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    struct planning planning = {0};
    struct plan *plan = &planning.plan;
    if (!planning_load(context, &planning, err) ||
        !siting_check_folder("--cache", context->places.cache, err) ||
        !planning_look(context, &planning, err))
        return false;
    planning_look_in_cache(&planning);
    const struct distro here = detect_own_distro();
    planning.request.downloads_on = &here;
    if (!plan_fetch(&planning.facts, &planning.request, plan, err))
        return false;
    /* Only a download needs the licence accepted. */
    bool licensed = false;
    json_t *files = json_array();
    FOR_EACH (step, plan->steps) {
        licensed = licensed || !strv_has(planning.request.cached, step->source.sha256);
        json_array_append_new(files, record_encode(&source_record, &step->source));
    }
    plan->licence = licensed ? plan->licence : NULL;
    context->json = planning_json(&planning);
    json_object_set_new(context->json, "cache", json_of_text(context->places.cache));
    json_object_set_new(context->json, "files", files);
    const bool asks = plan->licence && !options->yes;
    if (asks || (options->dry_run ? !options->json : !options->quiet))
        planning_print(options->json ? stderr : stdout, &planning, true);
    fflush(stdout);
    struct run run = execute_prepare(context, &planning);
    const bool ok =
        options->dry_run || ((!plan->licence || execute_confirm(options, &planning, err)) &&
                             journal_open(&context->journal, context->places.logs, "fetch", err) &&
                             apply_steps(&run, plan->steps, err));
    json_object_set_new(context->json, "ok", json_boolean(ok));
    if (ok && !options->dry_run)
        screen_tell(options, summary(context, &planning));
    return ok;
}
