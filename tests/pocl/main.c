/* Usage: pocl-tests [NAME...]
 * What the series of patches mends, tried on the first OpenCL device. Each test has a process of
 * its own, as PoCL ends the program at most faults. The kernels are simple enough for the fake
 * driver, unless a test is run only by its name. */
#include "device.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct test {
    const char *name;
    void (*run)(void);
    bool only_by_name;
} tests[] = {
    {"host-pointer", host_pointer, false},
    {"shared-memory", shared_memory, false},
    {"large-buffers", large_buffers, false},
    {"wide-fill", wide_fill, false},
    {"sub-buffer", sub_buffer, false},
    {"global-offset", global_offset, false},
    {"launch-values-in-calls", launch_values_in_calls, false},
    {"linear-ids", linear_ids, false},
    {"second-round", second_round, true},
};

static bool passes(const struct test *test)
{
    const pid_t child = fork();
    if (child == 0) {
        open_device();
        test->run();
        OK(clFinish(queue));
        exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    printf("%s %s%s\n", status ? "FAILED" : "right", test->name,
           WIFSIGNALED(status) ? ": it crashed" : "");
    fflush(stdout);
    return status == 0;
}

int main(int argc, char **argv)
{
    int ran = 0;
    int failed = 0;
    for (size_t i = 0; i < sizeof(tests) / sizeof(*tests); i++) {
        bool chosen = argc == 1 && !tests[i].only_by_name;
        for (int word = 1; word < argc; word++)
            chosen |= strcmp(argv[word], tests[i].name) == 0;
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
