#include "targets.h"

#include "base/fs.h"
#include "base/version.h"
#include "cli/table.h"
#include "detect/detect.h"
#include "doctor/diagnostics.h"
#include "knowledge/explain.h"
#include "recipe/condition.h"
#include "store/export.h"
#include "verify/ctest.h"
#include "workflow/planning.h"

#include <stdlib.h>
#include <string.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void put(const char *dir, const char *name, const char *text)
{
    const char *path = path_join(dir, name);
    require(fs_mkdirs(path_dir(path), &(struct error){0}));
    FILE *file = fopen(path, "we");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const struct catalog *shipped(void)
{
    static struct catalog catalog;
    require(catalog.profiles.count ||
            catalog_load("/dev/null", (strv){0}, &catalog, &(struct error){0}));
    return &catalog;
}

static const struct facts *stored_facts(void)
{
    static struct receipt receipt;
    require(receipt.format || receipt_load("tests/stored/1", &receipt, &(struct error){0}));
    return &receipt.facts;
}

/* What a parser lets through must give a plan that can be shown, or a message. */
static void plan_with(const struct facts *facts, const struct catalog *catalog,
                      const struct profile *profile, struct installed installed,
                      const struct import *import)
{
    struct planning planning = {
        .facts = *facts,
        .simulation = "",
        .request = {.catalog = catalog,
                    .profile = profile,
                    .installed = installed,
                    .import = import,
                    .verify = true,
                    .places = {"/prefix", "/vendors", "/cache", "/work", "/logs", "/proofs"}},
    };
    struct error err = {0};
    if (!plan_make(facts, &planning.request, &planning.plan, &err)) {
        require(err.message);
        return;
    }
    FILE *out = fopen("/dev/null", "we");
    planning_print(out, &planning, true);
    require(fclose(out) == 0 && planning_json(&planning));
}

static void fuzz_recipe(const char *text, const char *scratch)
{
    struct document document;
    struct profile profile;
    struct catalog catalog = *shipped();
    struct recipes own = {0};
    struct error err = {0};
    if (document_parse("recipes/own.ini", text, &document, &err)) {
        if (profile_read(&document, &profile, &err))
            plan_with(stored_facts(), &catalog, &profile, (struct installed){0}, NULL);
        if (recipes_add(&own, &document, &err)) {
            catalog.recipes.pocl = own.pocl.count ? own.pocl : catalog.recipes.pocl;
            catalog.recipes.cuda = own.cuda.count ? own.cuda : catalog.recipes.cuda;
            catalog.recipes.packages = own.packages.count ? own.packages : catalog.recipes.packages;
            FOR_EACH (each, catalog.profiles)
                plan_with(stored_facts(), &catalog, each, (struct installed){0}, NULL);
        }
    }
    require(err.kind == ERROR_INPUT && err.message);
}

static void fuzz_expression(const char *text, const char *scratch)
{
    var_list vars = {0};
    vars_add(&vars, "llvm.version", "16.0.6");
    vars_add(&vars, "distro.id", text);
    const bool valid = condition_check(text, &(struct error){0});
    const bool holds = conditions_hold(STRV(text), vars);
    require(!valid || conditions_hold(STRV(str_fmt("%s or %s", text, text)), vars) == holds);
    if (template_check(text, &(struct error){0}))
        require(str_has(text, "${") || str_eq(template_expand(text, vars, NULL), text));
    require(version_range_valid(text) || !version_in_range("16.0.6", text));
    require(version_compare(text, "16.0") == -version_compare("16.0", text));
    require(!version_find(text) || version_valid(version_find(text)));
}

static void fuzz_stored(const char *text, const char *scratch)
{
    struct error err = {0};
    struct facts facts = {0};
    struct generation generation = {.number = 1, .dir = scratch};
    struct changes changes;
    put(scratch, RECEIPT_NAME, text);
    put(scratch, CHANGES_NAME, text);
    if (facts_load(path_join(scratch, RECEIPT_NAME), &facts, &err))
        plan_with(&facts, shipped(), NULL, (struct installed){0}, NULL);
    if (receipt_load(scratch, &generation.receipt, &err)) {
        const struct facts *then = &generation.receipt.facts;
        plan_with(then, shipped(), NULL, (struct installed){.generation = &generation}, NULL);
        struct import import = {.path = "/archive",
                                .receipt = generation.receipt,
                                .manifest.needs = export_needs(&generation)};
        import.receipt.origin = (struct origin){.from = import.path, .sha256 = "0"};
        if (import.manifest.needs.arch)
            plan_with(then, shipped(), NULL, (struct installed){0}, &import);
        drift_find(generation.receipt.depends_on, dependencies_of_facts(then));
    }
    if (changes_load(scratch, &changes, &err))
        plan_uninstall(&(struct plan_request){.store.changes = changes, .places.works = "/work"},
                       manager_find("apt"), true);
    proofs_load(path_join(scratch, CHANGES_NAME));
}

static void fuzz_output(const char *text, const char *scratch)
{
    const strv lines = str_split(text, "\n");
    const strv names = manager_names();
    FOR_EACH (name, names)
        manager_find(*name)->read_simulation(lines, &(struct simulation){0});
    const struct ctest_report report = ctest_read(lines);
    require(report.passed.count + report.skipped.count + report.failed.count <= lines.count);
    require(json_array_size(json_of_texts(lines_that_matter(lines))) ==
            lines_that_matter(lines).count);
    require(json_string(text) ? json_equal(json_string(text), json_of_text(text))
                              : json_is_string(json_of_text(text)));
}

/* As a program's log, and as a compiler's log of a source that is the same text. */
static void fuzz_log(const char *text, const char *scratch)
{
    static struct knowledge knowledge;
    require(knowledge.messages.count || knowledge_load(NULL, &knowledge, &(struct error){0}));
    const finding_list findings = explain_typed(&knowledge, text);
    require(json_array_size(findings_json(findings)) == findings.count);
    const diagnostic_list diagnostics = diagnostics_read(text, "k.cl", text, "/");
    FOR_EACH (diagnostic, diagnostics)
        require(!diagnostic->source || strlen(diagnostic->mark) <= strlen(diagnostic->source) + 1);
}

static void fuzz_options(const char *text, const char *scratch)
{
    const struct command *command = NULL;
    struct options options = {0};
    struct error err = {0};
    require(options_parse(str_split(text, " "), &command, &options, &err) || err.message);
    FOR_EACH (setting, options.settings)
        require(settings_assign(&(struct settings){0}, *setting, &err) || err.message);
}

static void fuzz_machine(const char *text, const char *scratch)
{
    const strv files = STRV("etc/os-release", "etc/ld.so.conf", "proc/cpuinfo", "proc/meminfo",
                            "proc/sys/kernel/osrelease", "sys/fs/cgroup/cpu.max", "vendors/a.icd",
                            "usr/local/cuda/include/cuda.h");
    FOR_EACH (file, files)
        put(scratch, *file, text);
    const struct facts facts = detect(&(struct detect_request){
        .sysroot = scratch, .vendors = "/vendors", .work = "/", .cache = "/", .store = "/"});
    require(!facts_gap(&facts));
    plan_with(&facts, shipped(), NULL, (struct installed){0}, NULL);
}

void fuzz_target(const char *name, const char *text, const char *scratch)
{
    static const struct {
        const char *name;
        void (*run)(const char *text, const char *scratch);
    } targets[] = {
        {"recipe", fuzz_recipe}, {"expression", fuzz_expression}, {"stored", fuzz_stored},
        {"output", fuzz_output}, {"options", fuzz_options},       {"machine", fuzz_machine},
        {"log", fuzz_log},
    };
    size_t i = 0;
    while (!str_eq(targets[i].name, name))
        require(++i < COUNT(targets));
    targets[i].run(text, scratch);
}
