/* What programs that were written for NVIDIA's OpenCL expect. */
#include "device.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

void inline_ptx(void)
{
    cl_int v = 40;
    run_group(kernel_of("kernel void k(global int *v) {"
                        "    asm volatile(\"add.s32 %0, %1, 2;\" : \"=r\"(*v) : \"r\"(*v));"
                        "}"),
              1, &v, sizeof(v));
    EQUAL(v, 42);
}

/* It came with compute capability 8.0. */
void newer_instructions(void)
{
    cl_uint major = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof(major), &major, NULL));
    cl_program program =
        program_of("kernel void k(global int *v) {"
                   "    asm volatile(\"redux.sync.add.s32 %0, %1, 1;\" : \"=r\"(*v) : \"r\"(*v));"
                   "}");
    EQUAL(clBuildProgram(program, 1, &device, NULL, NULL, NULL),
          major >= 8 ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE);
}

void nv_options(void)
{
    const char *source = "kernel void k(global int *v) { *v = VALUE; }";
    cl_program program = program_of(source);
    OK(clBuildProgram(program, 1, &device,
                      "-cl-nv-verbose -cl-nv-maxrregcount 32 -DVALUE=5 -cl-nv-opt-level=3 "
                      "-cl-nv-arch sm_50 -cl-nv-cstd=CL1.2",
                      NULL, NULL));
    EQUAL(strstr(log_of(program), "registers") != NULL, 1);
    cl_int v = 0;
    run_group(kernel_in(program), 1, &v, sizeof(v));
    EQUAL(v, 5);
    const char *const wrong[] = {"-cl-nv-verbosely", "-cl-nv-opt-level", "-cl-nv-arch -w"};
    for (int i = 0; i < 3; i++)
        EQUAL(clBuildProgram(program_of(source), 1, &device, wrong[i], NULL, NULL),
              CL_INVALID_BUILD_OPTIONS);
}

void register_limit(void)
{
    for (int limited = 0; limited < 2; limited++) {
        cl_program program = program_of("kernel void k(volatile global int *v) {"
                                        "    int own[120];"
                                        "    _Pragma(\"unroll\") for (int i = 0; i < 120; i++)"
                                        "        own[i] = v[i];"
                                        "    _Pragma(\"unroll\") for (int i = 0; i < 120; i++)"
                                        "        v[i] = own[119 - i];"
                                        "}");
        OK(clBuildProgram(program, 1, &device, limited ? "-cl-nv-maxrregcount=64" : "", NULL,
                          NULL));
        size_t items = 0;
        OK(clGetKernelWorkGroupInfo(kernel_in(program), device, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof(items), &items, NULL));
        EQUAL(items == 1024, limited);
    }
}

void quiet_builds(void)
{
    FILE *heard = tmpfile();
    const int own = dup(STDERR_FILENO);
    dup2(fileno(heard), STDERR_FILENO);
    cl_program program = program_of("#warning mind\nkernel void k(void) { wrong; }");
    const cl_int status = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    dup2(own, STDERR_FILENO);
    EQUAL(status, CL_BUILD_PROGRAM_FAILURE);
    EQUAL(strstr(log_of(program), "mind") != NULL, 1);
    EQUAL(lseek(fileno(heard), 0, SEEK_END), 0);
    fclose(heard);
}

static bool vendor_is(const char *right)
{
    cl_platform_id platform = NULL;
    char vendor[64] = "";
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof(vendor), vendor, NULL));
    return strcmp(vendor, right) == 0;
}

void vendor_override(void)
{
    EQUAL(vendor_is("The pocl project"), true);
    setenv("POCL_PLATFORM_VENDOR_OVERRIDE", "Another", 1);
    EQUAL(vendor_is("Another"), true);
}
