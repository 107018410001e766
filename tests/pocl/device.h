/* The first device of the first platform, for the tests of the series. A failed call or check ends
 * the program with status 1. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/opencl.h>
#include <stdio.h>
#include <stdlib.h>

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
/* What the context's callback was told last. */
extern char last_report[512];

#define EQUAL(got, wanted) equal(__FILE__, __LINE__, #got, (long long)(got), (long long)(wanted))
#define OK(call) EQUAL(call, CL_SUCCESS)
static inline void equal(const char *file, int line, const char *what, long long got,
                         long long wanted)
{
    if (got == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, what, got, wanted);
    exit(1);
}

void open_device(void);
cl_command_queue queue_of(cl_command_queue_properties properties);
/* The context's references. After a leak they never fall to an earlier count, and the test hangs.
 */
cl_uint holders_of_context(void);
void wait_for_holders(cl_uint count);
cl_event user_event(void);
cl_int status_of(cl_event event);
/* Without any call that blocks. */
void poll_until_over(cl_event event);
cl_program program_of(const char *source);
const char *log_of(cl_program program);
/* The caller frees it. */
unsigned char *binary_of(cl_program program, size_t *size);
/* The kernel "k" of a program that is built, or of this source. */
cl_kernel kernel_in(cl_program program);
cl_kernel kernel_of(const char *source);
cl_mem buffer_of(cl_mem_flags flags, size_t size, void *host);
/* A buffer of one int, and what it holds. */
cl_mem number_of(cl_int value);
cl_int value_of(cl_mem number);
/* Queues `items` work-items, with the buffer as the first argument. */
void launch(cl_kernel kernel, cl_mem buffer, size_t items);
void read_back(cl_mem buffer, size_t size, void *to);
/* Runs one work-group on a copy of `data`, and copies it back. */
void run_group(cl_kernel kernel, size_t items, void *data, size_t size);
void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size);
void unmap(cl_mem buffer, void *mapped);

void host_pointer(void), shared_memory(void), shared_calls(void), large_buffers(void),
    wide_fill(void), sub_buffer(void), odd_sub_buffers(void);
void global_offset(void), launch_values_in_calls(void), linear_ids(void), second_round(void),
    loop_after_barrier(void);
void rotations(void), least_integer(void), fourth_dimension(void), native_lanes(void),
    generic_pointers(void), ordered_atomics(void), sub_groups(void), printing(void);
void null_pointers(void), low_bytes(void), largest_numbers(void);
void old_versions(void), many_programs(void), library(void), own_overloads(void), build_log(void),
    stale_binary(void), features(void);
void cached_builds(void), built_twice(void), queries(void), versioned_extensions(void);
void large_kernel(void), constant_arguments(void), constant_tables(void), aligned_arguments(void),
    byte_pairs(void), tall_grids(void), chosen_groups(void);
void user_events(void), two_queues(void), callbacks(void), cancelled_commands(void),
    order_after_failure(void), out_of_order(void), profiling(void), overtaken_profiling(void),
    rare_calls(void), empty_launch(void);
void racing_failures(void), released_gates(void);
void rectangles(void), large_copies(void), threads(void), two_gpus(void);
void fatal_errors(void), local_memory(void), faulting_kernel(void), watchdog(void);
void full_card(void), pinned_memory(void), busy_shared_memory(void);
void image_copies(void), large_images(void), image_fills(void), image_maps(void),
    image_buffers(void), image_lifetimes(void), image_refusals(void);
void image_types(void), whole_formats(void), float_formats(void), chosen_images(void),
    samplers(void), missing_alpha(void), images_on_two_gpus(void);
void inline_ptx(void), newer_instructions(void), nv_options(void), register_limit(void),
    quiet_builds(void), vendor_override(void);
void unused_code(void), whole_binaries(void), long_copies(void), group_shapes(void),
    allocations(void), early_conclusions(void), attended_queues(void);
