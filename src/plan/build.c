/* Turns the chosen recipe into one build, with its conditions decided. */
#include "base/sha256.h"
#include "plan/solver.h"

enum {
    KEY_LENGTH = 16,
};

static build_files chosen_files(file_rules rules, var_list vars)
{
    build_files files = {0};
    FOR_EACH (rule, rules) {
        if (!conditions_hold(rule->rule.when, vars))
            continue;
        /* Two folders may each hold a file of one name. */
        const char *name = rule->file.name;
        FOR_EACH (other, files)
            if (str_eq(other->name, name))
                name = str_fmt("%zu-%s", files.count + 1, name);
        PUSH(files, {name, rule->file.text});
    }
    return files;
}

static const char *any_of(strv patterns)
{
    return patterns.count ? strv_join(patterns, "|") : NULL;
}

static void add_tests(const struct solution *solution, struct build *build)
{
    FOR_EACH (rule, solution->recipe->suites)
        if (strv_has(build->devices, rule->device) &&
            conditions_hold(rule->rule.when, solution->vars))
            PUSH(build->suites, {rule->device, rule->full, rule->label, any_of(rule->include),
                                 any_of(rule->exclude), rule->env, rule->targets, rule->timeout_s});
    FOR_EACH (rule, solution->recipe->known_failures)
        PUSH(build->known_failures, {rule->rule.when, rule->items});
}

/* A hash of all that decides what the compiler makes. */
static const char *key_of(const struct build *build, const struct solution *solution)
{
    strv parts = STRV(build->source.sha256, build->generator ?: "", solution->llvm.llvm.version,
                      solution->cuda.toolkit.version ?: "");
    FOR_EACH (archive, build->toolkit)
        PUSH(parts, archive->sha256);
    FOR_EACH (file, build->series)
        PUSH(parts, str_fmt("%s %s", file->name, sha256_text(file->text)));
    FOR_EACH (file, build->patches)
        PUSH(parts, sha256_text(file->text));
    FOR_EACH (file, build->files)
        PUSH(parts, str_fmt("%s %s", file->name, sha256_text(file->text)));
    return str_ndup(sha256_text(strv_join(strv_concat(parts, build->defines), "\n")), KEY_LENGTH);
}

bool describe_build(const struct solver *solver, const struct solution *solution,
                    struct build *build, struct error *err)
{
    const struct pocl_recipe *recipe = solution->recipe;
    const var_list vars = solution->vars;
    *build = (struct build){
        .devices = solver->devices,
        .source = recipe->source,
        .patches = chosen_files(recipe->patches, vars),
        .files = chosen_files(recipe->files, vars),
        .generator = recipe->generator,
        .targets = recipe->targets,
        .components = recipe->components,
        .prefix = recipe->prefix,
        .library = recipe->library,
        .keep = recipe->keep,
        .job_memory_mb = recipe->job_memory_mb,
    };
    FOR_EACH (file, recipe->series)
        PUSH(build->series, {file->name, file->text});
    if (solution->cuda.recipe)
        FOR_EACH (archive, solution->cuda.recipe->archives)
            if (conditions_hold(archive->rule.when, vars))
                PUSH(build->toolkit, archive->source);
    const char *absent = NULL;
    FOR_EACH (rule, recipe->cmake)
        if (conditions_hold(rule->rule.when, vars))
            FOR_EACH (define, rule->items)
                PUSH(build->defines, template_expand(*define, vars, &absent));
    FOR_EACH (rule, recipe->copies)
        if (conditions_hold(rule->rule.when, vars))
            PUSH(build->copies, {template_expand(rule->from, vars, &absent), rule->to});
    add_tests(solution, build);
    build->key = key_of(build, solution);
    return !absent || FAIL(err, ERROR_UNFIT, "Put that line in a section with a 'when' that fits.",
                           "the recipe of PoCL %s uses ${%s}, which has no value here",
                           recipe->version, absent);
}
