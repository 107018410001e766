/* Usage: pocl-tests [NAME|GROUP...]
 * What the series of patches mends, tried on the first OpenCL device. Each test has a process of
 * its own, as a fault may end it. The group "any", which is the default, suits every device. "cuda"
 * is for that device, also over the fake driver, and "gpu" needs a real one. "wsl" needs the
 * imitation of WSL, and "several" two GPUs. */
#include "device.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct test {
    const char *name;
    void (*run)(void);
    const char *group;
} tests[] = {
    {"host-pointer", host_pointer, "any"},
    {"shared-memory", shared_memory, "any"},
    {"shared-calls", shared_calls, "any"},
    {"large-buffers", large_buffers, "any"},
    {"wide-fill", wide_fill, "any"},
    {"sub-buffer", sub_buffer, "any"},
    {"global-offset", global_offset, "any"},
    {"launch-values-in-calls", launch_values_in_calls, "any"},
    {"linear-ids", linear_ids, "any"},
    {"user-events", user_events, "any"},
    {"two-queues", two_queues, "any"},
    {"callbacks", callbacks, "any"},
    {"cancelled-commands", cancelled_commands, "any"},
    {"order-after-failure", order_after_failure, "any"},
    {"racing-failures", racing_failures, "any"},
    {"released-gates", released_gates, "any"},
    {"out-of-order", out_of_order, "any"},
    {"profiling", profiling, "any"},
    {"rare-calls", rare_calls, "any"},
    {"empty-launch", empty_launch, "any"},
    {"rectangles", rectangles, "any"},
    {"large-copies", large_copies, "any"},
    {"threads", threads, "any"},
    {"cached-builds", cached_builds, "any"},
    {"image-copies", image_copies, "any"},
    {"large-images", large_images, "any"},
    {"image-fills", image_fills, "any"},
    {"image-maps", image_maps, "any"},
    {"image-buffers", image_buffers, "any"},
    {"image-lifetimes", image_lifetimes, "any"},
    {"image-refusals", image_refusals, "any"},
    {"image-types", image_types, "any"},
    {"chosen-images", chosen_images, "any"},
    {"missing-alpha", missing_alpha, "any"},
    {"quiet-builds", quiet_builds, "any"},
    {"vendor-override", vendor_override, "any"},
    {"long-copies", long_copies, "any"},
    {"second-round", second_round, "cpu"},
    {"loop-after-barrier", loop_after_barrier, "cpu"},
    {"rotations", rotations, "cuda"},
    {"least-integer", least_integer, "cuda"},
    {"fourth-dimension", fourth_dimension, "cuda"},
    {"null-pointers", null_pointers, "cuda"},
    {"byte-pairs", byte_pairs, "cuda"},
    {"old-versions", old_versions, "cuda"},
    {"many-programs", many_programs, "cuda"},
    {"library", library, "cuda"},
    {"own-overloads", own_overloads, "cuda"},
    {"build-log", build_log, "cuda"},
    {"large-kernel", large_kernel, "cuda"},
    {"constant-arguments", constant_arguments, "cuda"},
    {"overtaken-profiling", overtaken_profiling, "cuda"},
    {"tall-grids", tall_grids, "cuda"},
    {"chosen-groups", chosen_groups, "cuda"},
    {"odd-sub-buffers", odd_sub_buffers, "cuda"},
    {"built-twice", built_twice, "cuda"},
    {"queries", queries, "cuda"},
    {"fatal-errors", fatal_errors, "cuda"},
    {"local-memory", local_memory, "cuda"},
    {"faulting-kernel", faulting_kernel, "cuda"},
    {"features", features, "cuda"},
    {"stale-binary", stale_binary, "cuda"},
    {"whole-formats", whole_formats, "cuda"},
    {"inline-ptx", inline_ptx, "cuda"},
    {"newer-instructions", newer_instructions, "cuda"},
    {"nv-options", nv_options, "cuda"},
    {"unused-code", unused_code, "cuda"},
    {"whole-binaries", whole_binaries, "cuda"},
    {"group-shapes", group_shapes, "cuda"},
    {"allocations", allocations, "cuda"},
    {"early-conclusions", early_conclusions, "cuda"},
    {"attended-queues", attended_queues, "cuda"},
    {"versioned-extensions", versioned_extensions, "cuda"},
    {"aligned-arguments", aligned_arguments, "gpu"},
    {"printing", printing, "gpu"},
    {"ordered-atomics", ordered_atomics, "gpu"},
    {"sub-groups", sub_groups, "gpu"},
    {"generic-pointers", generic_pointers, "gpu"},
    {"native-lanes", native_lanes, "gpu"},
    {"low-bytes", low_bytes, "gpu"},
    {"largest-numbers", largest_numbers, "gpu"},
    {"constant-tables", constant_tables, "gpu"},
    {"float-formats", float_formats, "gpu"},
    {"samplers", samplers, "gpu"},
    {"register-limit", register_limit, "gpu"},
    {"full-card", full_card, "wsl"},
    {"pinned-memory", pinned_memory, "wsl"},
    {"busy-shared-memory", busy_shared_memory, "wsl"},
    {"watchdog", watchdog, "wsl"},
    {"two-gpus", two_gpus, "several"},
    {"images-on-two-gpus", images_on_two_gpus, "several"},
};

static bool passes(const struct test *test)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        open_device();
        test->run();
        OK(clFinish(queue));
        exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    printf("%s %s%s\n", status ? "FAILED" : "right", test->name,
           !WIFSIGNALED(status)          ? ""
           : WTERMSIG(status) == SIGALRM ? ": it hung"
                                         : ": it crashed");
    fflush(stdout);
    return status == 0;
}

int main(int argc, char **argv)
{
    int ran = 0;
    int failed = 0;
    for (size_t i = 0; i < sizeof(tests) / sizeof(*tests); i++) {
        bool chosen = argc == 1 && strcmp(tests[i].group, "any") == 0;
        for (int word = 1; word < argc; word++)
            chosen |=
                strcmp(argv[word], tests[i].name) == 0 || strcmp(argv[word], tests[i].group) == 0;
        ran += chosen;
        failed += chosen && !passes(&tests[i]);
    }
    if (ran < argc - 1) {
        fputs("one of those names is no test's\n", stderr);
        return 2;
    }
    printf("%d of %d are right\n", ran - failed, ran);
    return failed != 0;
}
