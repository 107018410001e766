#include "plan/plan.h"
#include "unit.h"

/* Ubuntu 24.04 under WSL2, with nothing installed. */
static struct facts bare_machine(void)
{
    struct facts facts = {
        .distro = {.id = "ubuntu", .codename = "noble"},
        .wsl = {.version = 2, .dxg = true},
        .driver = {.status = "ok",
                   .library = "/usr/lib/wsl/lib/libcuda.so.1",
                   .cuda_version = "12.8"},
        .cpu = {.arch = "x86_64", .cores = 8},
    };
    PUSH(facts.gpus, {.name = "GPU", .compute_capability = "8.9"});
    return facts;
}

static struct catalog *builtin_catalog(void)
{
    struct catalog *catalog = NEW(struct catalog);
    assert_true(catalog_load(unit_dir(), (strv){0}, catalog, &(struct error){0}));
    return catalog;
}

static struct plan plan_for(const struct facts *facts, struct plan_request request)
{
    struct plan plan = {0};
    struct error err = {0};
    request.catalog = request.catalog ?: builtin_catalog();
    request.verify = true;
    request.places = (struct places){"/prefix", "/vendors", "/cache", "/work", "/logs", "/proofs"};
    assert_true(plan_make(facts, &request, &plan, &err));
    return plan;
}

TEST(jobs_follow_the_scarcer_of_cores_and_memory)
{
    assert_int_equal(plan_jobs(&(struct facts){.cpu.cores = 24, .memory_bytes = 8e9}, 1500), 5);
    assert_int_equal(plan_jobs(&(struct facts){.cpu.cores = 4, .memory_bytes = 64e9}, 1500), 4);
    assert_int_equal(plan_jobs(&(struct facts){.cpu.cores = 4, .memory_bytes = 1e9}, 1500), 1);
}

TEST(a_package_that_the_manager_lacks_leads_to_the_next_llvm)
{
    const struct facts facts = bare_machine();
    assert_string_equal(plan_for(&facts, (struct plan_request){0}).choices.llvm.version, "18");
    const struct plan_request request = {.unavailable = STRV("libclang-cpp18-dev")};
    assert_string_equal(plan_for(&facts, request).choices.llvm.version, "16");
}

TEST(among_tested_llvms_the_installed_one_wins)
{
    struct facts facts = bare_machine();
    PUSH(facts.llvm, {.config = "/c", .version = "14.0.6", .usable = true, .libdir = "/l"});
    assert_string_equal(plan_for(&facts, (struct plan_request){0}).choices.llvm.version, "14.0.6");
}

TEST(a_tested_llvm_comes_before_an_installed_one)
{
    struct catalog *catalog = builtin_catalog();
    FOR_EACH (recipe, catalog->recipes.pocl)
        if (str_eq(recipe->version, "6.0"))
            recipe->tested_llvm = STRV("16");
    struct facts facts = bare_machine();
    PUSH(facts.llvm, {.config = "/c", .version = "14.0.6", .usable = true, .libdir = "/l"});
    const struct plan_request request = {.catalog = catalog};
    assert_string_equal(plan_for(&facts, request).choices.llvm.version, "16");
}

TEST(the_work_folder_follows_the_build_and_not_the_driver)
{
    struct facts facts = bare_machine();
    const char *work = plan_for(&facts, (struct plan_request){0}).work;
    facts.driver.cuda_version = "13.0";
    assert_string_equal(plan_for(&facts, (struct plan_request){.jobs = 3}).work, work);
    assert_string_not_equal(plan_for(&facts, (struct plan_request){.settings.llvm = "14"}).work,
                            work);
}

TEST(no_failure_is_excused_on_wsl_not_even_by_a_receipt_of_format_1)
{
    const struct facts facts = bare_machine();
    assert_int_equal(plan_for(&facts, (struct plan_request){0}).build.known_failures.count, 0);

    struct receipt receipt = {0};
    json_t *stored = NULL;
    assert_true(record_load("tests/stored/1/receipt.json", &stored, &(struct error){0}));
    assert_true(record_decode(&receipt_record, stored, &receipt, &(struct error){0}));
    strv *excused = &receipt.build.known_failures.items[0].tests;
    assert_int_equal(excused->count, 4);
    PUSH(*excused, "a/users_own");
    assert_string_equal(strv_join(plan_known_failures(&receipt.build, &facts), " "), "a/users_own");
}

TEST(an_untested_release_comes_only_on_request)
{
    struct catalog *catalog = builtin_catalog();
    FOR_EACH (recipe, catalog->recipes.pocl)
        if (str_eq(recipe->version, "6.0"))
            recipe->llvm_range = "<14";
    const struct facts facts = bare_machine();
    struct plan_request request = {
        .catalog = catalog,
        .places = {"/prefix", "/vendors", "/cache", "/work", "/logs", "/proofs"},
    };
    struct plan plan = {0};
    struct error err = {0};
    assert_false(plan_make(&facts, &request, &plan, &err));
    assert_string_equal(err.details.items[0], "PoCL 6.0 needs LLVM <14");
    request.settings.pocl = ">=7";
    assert_true(plan_make(&facts, &request, &plan, &(struct error){0}));
    assert_string_equal(plan.choices.pocl.version, "7.2");
}

static strv missing_names(const struct shortfall *shortfall)
{
    strv names = {0};
    FOR_EACH (fix, shortfall->fixes)
        PUSH(names, fix->name);
    return names;
}

TEST(each_shipped_fix_is_missed_without_its_patch_and_by_no_new_install)
{
    const struct catalog *catalog = builtin_catalog();
    const struct facts facts = bare_machine();
    const struct plan plan =
        plan_for(&facts, (struct plan_request){.catalog = catalog, .settings.devices = "cuda,cpu"});
    struct receipt receipt = {.choices = plan.choices, .build = plan.build};
    assert_int_equal(shortfall_of(&receipt, &catalog->recipes, &facts).fixes.count, 0);

    /* Whatever its conditions, a fix that names no patch of the series would never be told. */
    receipt.build.series = (build_files){0};
    size_t shipped = 0;
    FOR_EACH (recipe, catalog->recipes.pocl) {
        FOR_EACH (fix, recipe->fixes) {
            fix->rule.when = (strv){0};
            receipt.choices.pocl.version = recipe->version;
            const struct shortfall shortfall = shortfall_of(&receipt, &catalog->recipes, &facts);
            if (!fixes_have(shortfall.fixes, fix->rule.label))
                fail_msg("[fix %s] names no patch of the series", fix->rule.label);
            shipped++;
        }
    }
    assert_true(shipped > 0);
}

TEST(a_generation_of_the_first_release_lacks_only_the_later_fixes_of_its_devices)
{
    struct catalog first = {0};
    assert_true(catalog_load(NULL, STRV("tests/stored/1/recipes"), &first, &(struct error){0}));
    const struct recipes *today = &builtin_catalog()->recipes;
    const struct facts facts = bare_machine();
    const struct plan plan = plan_for(&facts, (struct plan_request){.catalog = &first});
    struct receipt receipt = {.choices = plan.choices, .build = plan.build};
    struct shortfall shortfall = shortfall_of(&receipt, today, &facts);
    const strv names = missing_names(&shortfall);
    assert_true(strv_has(names, "host-pointer"));
    assert_false(strv_has(names, "sub-buffer") || strv_has(names, "llvm-18"));
    assert_false(shortfall.overridden || shortfall.other_release);

    /* With its recipe still in use, an install would build the same again. */
    shortfall = shortfall_of(&receipt, &first.recipes, &facts);
    assert_list(missing_names(&shortfall), strv_join(names, "|"));
    assert_true(shortfall.overridden);

    receipt.choices.pocl.version = "7.2";
    shortfall = shortfall_of(&receipt, today, &facts);
    assert_true(shortfall.other_release && fixes_have(shortfall.fixes, "host-pointer"));
    assert_string_equal(shortfall.release, "6.0");
    receipt.choices.pocl.version = "9.9";
    assert_int_equal(shortfall_of(&receipt, today, &facts).fixes.count, 0);
}
