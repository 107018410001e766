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

static struct plan plan_for(const struct facts *facts, struct plan_request request)
{
    struct catalog *catalog = NEW(struct catalog);
    struct plan plan = {0};
    struct error err = {0};
    assert_true(catalog_load(unit_dir(), (strv){0}, catalog, &err));
    request.catalog = catalog;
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

TEST(the_work_folder_follows_the_build_and_not_the_driver)
{
    struct facts facts = bare_machine();
    const char *work = plan_for(&facts, (struct plan_request){0}).work;
    facts.driver.cuda_version = "13.0";
    assert_string_equal(plan_for(&facts, (struct plan_request){.jobs = 3}).work, work);
    assert_string_not_equal(plan_for(&facts, (struct plan_request){.settings.llvm = "14"}).work,
                            work);
}

TEST(four_failures_are_known_on_wsl_and_none_elsewhere)
{
    struct facts facts = bare_machine();
    const struct plan plan = plan_for(&facts, (struct plan_request){0});
    assert_int_equal(plan.known_failures.count, 4);
    assert_true(strv_has(plan.known_failures, "runtime/test_svm"));
    facts.wsl.version = 0;
    assert_int_equal(plan_known_failures(&plan.build, &facts).count, 0);
}
