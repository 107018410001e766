#include "doctor/fit.h"

#include "doctor/position.h"
#include "knowledge/words.h"
#include "probe/choice.h"
#include "recipe/condition.h"

#define TYPE struct application
static const struct section_spec schema[] = {
    SECTION("application", FORMAT_KEYS, KEY("name", VALUE_NAME, TYPE, name, KEY_REQUIRED),
            KEY("title", VALUE_TEXT, TYPE, title, KEY_REQUIRED),
            KEY("alias", VALUE_NAME, TYPE, aliases, KEY_WORDS),
            KEY("source", VALUE_TEXT, TYPE, sources, KEY_LIST),
            KEY("instead", VALUE_TEXT, TYPE, instead, KEY_LIST)),
    NOTICE_RULES("refuse", TYPE, refusals),
    NOTICE_RULES("warn", TYPE, warnings),
    NOTICE_RULES("ran", TYPE, trials),
    RULES("run", TYPE, settings,
          KEY("variable", VALUE_ASSIGNMENT, struct setting_rule, variables, KEY_LIST),
          KEY("argument", VALUE_TEMPLATE, struct setting_rule, arguments, KEY_LIST),
          KEY("message", VALUE_TEMPLATE, struct setting_rule, message, KEY_LIST | KEY_REQUIRED)),
    RULES("select", TYPE, selections,
          KEY("command", VALUE_TEMPLATE, struct selection, command, KEY_REQUIRED),
          KEY("hint", VALUE_TEMPLATE, struct selection, hints, KEY_LIST)),
    {0},
};

static bool load(const char *path, claim_list *claims, struct application *application,
                 struct error *err)
{
    struct document document;
    return document_load(path, &document, err) &&
           schema_fill(schema, &document, application, &application->remarks, err) &&
           document_claim(&document, str_fmt("the application %s", application->name), claims, err);
}

static bool is_called(const struct application *application, const char *name)
{
    const strv own = strv_concat(STRV(application->name), application->aliases);
    FOR_EACH (word, own)
        if (str_eq(str_lower(*word), str_lower(name)))
            return true;
    return false;
}

bool application_find(const char *config, const char *name, struct application *application,
                      struct error *err)
{
    const strv paths = documents_of(config, "knowledge/applications");
    strv names = {0};
    claim_list claims = {0};
    error_list skipped = {0};
    *application = (struct application){0};
    FOR_EACH (path, paths) {
        struct application other = {0};
        struct error problem = {0};
        if (!load(*path, &claims, &other, &problem))
            PUSH(skipped, problem);
        else if (!application->name && is_called(&other, name))
            *application = other;
        else
            strv_add_new(&names, other.name);
    }
    application->skipped = skipped;
    if (application->name)
        return true;
    /* It may be the one that was asked for. */
    if (skipped.count) {
        *err = skipped.items[0];
        return false;
    }
    return FAIL(err, ERROR_INPUT, str_suggest(str_lower(name), names),
                "clsetup knows no application '%s'", name);
}

static var_list vars_of(const struct facts *facts, const struct position *position)
{
    var_list vars = facts_vars(facts);
    position_add_vars(position, &vars);
    vars_add(&vars, "opencl.loader", facts->loaders.count ? facts->loaders.items->kind : NULL);
    return vars;
}

static void add_hints(strv hints, var_list vars, struct finding *finding)
{
    FOR_EACH (hint, hints)
        strv_add_new(&finding->advice, template_expand(*hint, vars, NULL));
}

static void add_selection(const struct application *application, var_list vars,
                          struct finding *finding)
{
    /* A device's name is the driver's text, and the command is for a shell. */
    var_list quoted = vars_copy(vars);
    FOR_EACH (var, quoted)
        var->value = str_quote(var->value);
    FOR_EACH (selection, application->selections) {
        if (conditions_hold(selection->rule.when, vars)) {
            finding->fix = template_expand(selection->command, quoted, NULL);
            add_hints(selection->hints, vars, finding);
            return;
        }
    }
}

/* The messages of those that hold. Their hints go to the finding. */
static strv messages_of(notice_list notices, var_list vars, struct finding *finding)
{
    strv messages = {0};
    FOR_EACH (notice, notices) {
        if (conditions_hold(notice->rule.when, vars)) {
            PUSH(messages, template_join(notice->message, " ", vars));
            add_hints(notice->hints, vars, finding);
        }
    }
    return messages;
}

static struct finding verdict_on(const struct application *application, var_list vars,
                                 const char *device)
{
    struct finding finding = {.id = "app-refuses", .severity = SEVERITY_ERROR, .verdict = true};
    const strv reasons = messages_of(application->refusals, vars, &finding);
    if (reasons.count) {
        finding.message = str_fmt("%s cannot use %s: %s.", application->title, device,
                                  strv_join(reasons, "; and "));
        finding.advice = strv_concat(finding.advice, application->instead);
        return finding;
    }
    const strv results = messages_of(application->trials, vars, &finding);
    const strv limits = messages_of(application->warnings, vars, &finding);
    finding.id = limits.count ? "app-fits-with-care" : "app-fits";
    finding.severity = limits.count ? SEVERITY_WARNING : SEVERITY_OK;
    const char *verb = "works on";
    if (!results.count)
        verb = limits.count ? "can likely use" : "likely works on";
    const char *verdict = str_fmt("%s %s %s%s.", application->title, verb, device,
                                  limits.count ? ", with limits" : "");
    finding.message = strv_join(strv_concat(STRV(verdict), strv_concat(results, limits)), " ");
    add_selection(application, vars, &finding);
    return finding;
}

static strv abilities_of(const struct device *device)
{
    return STRV(str_fmt("the device says: OpenCL %s; OpenCL C %s", device->version ?: "unknown",
                        strv_join(device->c_versions, ", ")),
                str_fmt("queues: %s; images: %s; double precision: %s", queues_of(device),
                        strv_has(device->features, "images") ? "yes" : "no",
                        strv_has(device->features, "fp64") ? "yes" : "no"));
}

finding_list application_fit(const struct application *application, const struct facts *facts,
                             platform_list platforms)
{
    finding_list verdicts = {0};
    finding_list others = {0};
    struct position position = {0};
    FOR_EACH (platform, platforms) {
        position.platform = platform;
        position.gpu = 0;
        FOR_EACH (device, platform->devices) {
            const bool gpu = str_eq(device->type, "gpu");
            position.device = device;
            position.device_index = (size_t)(device - platform->devices.items);
            struct finding verdict = verdict_on(application, vars_of(facts, &position),
                                                device_title(platforms, platform, device));
            verdict.evidence = abilities_of(device);
            if (!device->problem)
                PUSH(*(gpu ? &verdicts : &others), verdict);
            position.overall++;
            position.gpu += gpu;
            position.overall_gpu += gpu;
        }
        position.platform_index++;
    }
    FOR_EACH (verdict, others)
        PUSH(verdicts, *verdict);
    if (!verdicts.count) {
        PUSH(verdicts,
             finding_worded("app-no-device", SEVERITY_ERROR, WITH("title", application->title)));
        verdicts.items->advice = application->instead;
    }
    const bool served = findings_count(verdicts, SEVERITY_ERROR) < verdicts.count;
    FOR_EACH (verdict, verdicts)
        if (served && verdict->severity == SEVERITY_ERROR)
            verdict->severity = SEVERITY_WARNING;
    return verdicts;
}
