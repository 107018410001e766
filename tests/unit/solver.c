/* No plan breaks a constraint, on any of many made-up machines. */
#include "base/version.h"
#include "plan/plan.h"
#include "random.h"
#include "unit.h"

#include <stdlib.h>

enum {
    ROUNDS = 3000,
};

static struct facts random_machine(const struct catalog *catalog)
{
    const strv distro =
        str_split(random_word("ubuntu/jammy ubuntu/noble ubuntu/resolute debian/bookworm "
                              "debian/trixie fedora/none arch/none other/none"),
                  "/");
    struct facts facts = {
        .distro = {.id = distro.items[0], .version = "43", .codename = distro.items[1]},
        .wsl = {.version = random_below(8) ? 2 : 0, .dxg = true},
        .driver = {.status = random_below(10) ? "ok" : "failed",
                   .library = "/usr/lib/wsl/lib/libcuda.so.1",
                   .cuda_version = random_word("11.4 12.0 12.8 13.0 13.1")},
        .cpu = {.arch = random_below(10) ? "x86_64" : "aarch64",
                .level = "x86-64",
                .cores = 1 + random_below(64)},
        .memory_bytes = (1L + random_below(64)) * 500000000,
        .tools = catalog_tools(catalog),
    };
    PUSH(facts.gpus, {.name = "GPU", .compute_capability = random_word("5.2 7.5 8.9 12.0")});
    for (int left = random_below(4); left; left--) {
        const int state = random_below(6);
        PUSH(facts.llvm, {.config = str_fmt("/llvm%d/config", left),
                          .libdir = "/lib",
                          .version = str_fmt("%d.1.2", 12 + random_below(12)),
                          .usable = state > 1,
                          .cpu_only = state == 1});
    }
    for (int left = random_below(3); left; left--)
        PUSH(facts.cuda, {.root = str_fmt("/cuda%d", left),
                          .usable = random_below(5),
                          .version = random_word("10.2 11.8 12.4 12.9 13.0 14.0"),
                          .libdevice = "/libdevice",
                          .stub = random_below(2) ? "/stub" : NULL});
    const bool bare = random_below(2);
    FOR_EACH (tool, facts.tools) {
        tool->path = bare && random_below(2) ? NULL : "/there";
        tool->version = "3.28";
    }
    return facts;
}

static struct plan_request random_request(const struct catalog *catalog)
{
    struct plan_request request = {
        .catalog = catalog,
        .places = {"/prefix", "/vendors", "/cache", "/work", "/logs", "/proofs"},
        .settings = {.devices = random_word("auto cuda cpu cuda,cpu"),
                     .pocl = random_word("auto auto auto 6.0 >=7"),
                     .llvm = random_word("auto auto auto auto >=17 <16 /llvm1/config"),
                     .cuda = random_word("auto auto auto auto 12 /cuda1")},
        .verify = random_below(5),
        .offline = !random_below(5),
        .unavailable = STRV(str_fmt("clang-%d", 14 + random_below(6))),
    };
    if (str_eq(request.settings.devices, "auto"))
        request.settings.devices = NULL;
    FOR_EACH (recipe, catalog->recipes.pocl)
        if (random_below(2))
            PUSH(request.cached, recipe->source.sha256);
    return request;
}

static long major_of(const char *version)
{
    return strtol(version, NULL, 10);
}

static void assert_as_asked(const struct choice *choice, const char *asked)
{
    if (setting_is_path(asked))
        assert_string_equal(choice->path, asked);
    else
        assert_true(str_eq(asked, "auto") || version_in_range(choice->version, asked));
}

static void check_choices(const struct facts *facts, const struct plan_request *request,
                          const struct plan *plan)
{
    const struct choices *choices = &plan->choices;
    const bool gpu = strv_has(plan->build.devices, "cuda");
    assert_as_asked(&choices->pocl, request->settings.pocl);
    assert_true(!str_eq(request->settings.pocl, "auto") || str_eq(choices->pocl.version, "6.0"));
    assert_as_asked(&choices->llvm, request->settings.llvm);
    FOR_EACH (recipe, request->catalog->recipes.pocl) {
        if (str_eq(recipe->version, choices->pocl.version)) {
            assert_true(version_in_range(choices->llvm.version, recipe->llvm_range));
            assert_true(!gpu || version_in_range(choices->cuda.version, recipe->cuda_range));
        }
    }
    assert_true(choices->llvm.path || plan->packages.names.count);
    FOR_EACH (llvm, facts->llvm)
        if (str_eq(llvm->config, choices->llvm.path))
            assert_true(llvm->usable || (llvm->cpu_only && !gpu));
    assert_int_equal(choices->cuda.version != NULL, gpu);
    if (!choices->cuda.version)
        return;
    assert_as_asked(&choices->cuda, request->settings.cuda);
    assert_int_not_equal(major_of(choices->llvm.version), 21);
    assert_true(major_of(choices->cuda.version) <= major_of(facts->driver.cuda_version));
    assert_true(!request->verify || str_eq(facts->driver.status, "ok"));
    assert_true(choices->cuda.path || (plan->licence && str_eq(facts->cpu.arch, "x86_64")));
    FOR_EACH (toolkit, facts->cuda)
        assert_true(toolkit->usable || !str_eq(toolkit->root, choices->cuda.path));
}

static void check_steps(const struct facts *facts, const struct plan_request *request,
                        const struct plan *plan)
{
    assert_in_range(plan->jobs, 1, facts->cpu.cores);
    assert_true(plan->jobs == 1 ||
                plan->jobs * plan->build.job_memory_mb * 1000000 <= facts->memory_bytes);
    FOR_EACH (name, plan->packages.names)
        assert_false(strv_has(request->unavailable, *name) ||
                     strv_glob(plan->packages.forbidden, *name));
    strv kinds = {0};
    FOR_EACH (step, plan->steps) {
        PUSH(kinds, step_kind_name(step->kind));
        assert_false(request->offline && (step->kind == STEP_PACKAGES || step->download_bytes));
    }
    assert_true(str_glob(strv_join(kinds, " "),
                         request->verify
                             ? "*fetch*build stage verify suite publish coexist *register"
                             : "*fetch*build stage publish *register"));
}

/* With that plan's generation in place, there is nothing to do. */
static void check_convergence(const struct facts *facts, struct plan_request request,
                              const struct plan *plan)
{
    const struct generation generation = {
        .receipt = {.choices = plan->choices, .facts = *facts, .build = plan->build}};
    request.installed = (struct installed){.generation = &generation, .registered = true};
    struct plan next = {0};
    assert_true(plan_make(facts, &request, &next, &(struct error){0}));
    assert_int_equal(next.steps.count, 0);
}

TEST(no_plan_breaks_a_constraint)
{
    struct catalog catalog = {0};
    assert_true(catalog_load(unit_dir(), (strv){0}, &catalog, &(struct error){0}));
    random_start();
    int plans = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const struct facts facts = random_machine(&catalog);
        const struct plan_request request = random_request(&catalog);
        struct plan plan = {0};
        struct error err = {0};
        if (!plan_make(&facts, &request, &plan, &err)) {
            assert_int_equal(err.kind, ERROR_UNFIT);
            continue;
        }
        plans++;
        check_choices(&facts, &request, &plan);
        check_steps(&facts, &request, &plan);
        if (!plan.packages.names.count)
            check_convergence(&facts, request, &plan);
    }
    assert_in_range(plans, ROUNDS / 5, ROUNDS - ROUNDS / 5);
}
