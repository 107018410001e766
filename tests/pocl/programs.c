/* Linking, logs and binaries, and what the device says that it compiles. */
#include "device.h"

#include <string.h>

static cl_program compiled(const char *source)
{
    cl_program program = program_of(source);
    OK(clCompileProgram(program, 1, &device, NULL, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program linked(const char *options, cl_program first, cl_program second)
{
    cl_int status = 0;
    cl_program program = clLinkProgram(context, 1, &device, options, 2,
                                       (cl_program[]){first, second}, NULL, NULL, &status);
    OK(status);
    return program;
}

void library(void)
{
    cl_program parts = linked("-create-library", compiled("int twice(int x) { return 2 * x; }"),
                              compiled("int last(void) { return get_global_size(0) - 1; }"));
    cl_program whole = linked("-cl-fast-relaxed-math", parts,
                              compiled("int twice(int), last(void);"
                                       "kernel void k(global int *v) { *v = twice(last()); }"));
    cl_int v = 0;
    run_group(kernel_in(whole), 4, &v, sizeof(v));
    EQUAL(v, 6);
}

/* Clang's quick declarations of abs would be hidden by the program's own. */
void own_overloads(void)
{
    cl_int v = -3;
    run_group(
        kernel_of("typedef struct { int x; } box;"
                  "static int __attribute__((overloadable)) abs(box b) { return 2 * abs(b.x); }"
                  "kernel void k(global int *v) { *v = abs((box){*v}); }"),
        1, &v, sizeof(v));
    EQUAL(v, 6);
}

/* The remarks would come from the build before, if that was not cached. */
void build_log(void)
{
    kernel_of("kernel void k(global int *v) { *v = 1; }");
    cl_program program =
        program_of("int absent(void); kernel void k(global int *v) { *v = absent(); }");
    EQUAL(clBuildProgram(program, 1, &device, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    EQUAL(strstr(log_of(program), "Cannot find symbol absent") != NULL, 1);
    EQUAL(strstr(log_of(program), "<unknown>") == NULL, 1);
}

static const char *text_of(cl_device_info name)
{
    static char text[4096];
    OK(clGetDeviceInfo(device, name, sizeof(text), text, NULL));
    return text;
}

static size_t size_of(cl_device_info name)
{
    size_t size = 0;
    OK(clGetDeviceInfo(device, name, sizeof(size), &size, NULL));
    return size;
}

void stale_binary(void)
{
    const char *hash = strrchr(text_of(CL_DRIVER_VERSION), '+');
    EQUAL(hash && strspn(hash + 1, "0123456789abcdef") == 8, 1);
}

void features(void)
{
    cl_bool images = CL_FALSE;
    OK(clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof(images), &images, NULL));
    cl_int v[] = {-1, 0};
    run_group(
        kernel_of(
            "#ifndef __opencl_c_images\n#define __opencl_c_images 0\n#endif\n"
            "kernel void k(global int *v) { v[0] = __opencl_c_images; v[1] = __opencl_c_int64; }"),
        1, v, sizeof(v));
    EQUAL(v[0], images);
    EQUAL(v[1], 1);
    EQUAL(strlen(text_of(CL_DEVICE_BUILT_IN_KERNELS)), 0);
    EQUAL(size_of(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) >= 64 << 10, 1);

    char source[256];
    snprintf(source, sizeof(source),
             "typedef struct { char bytes[%zu]; } rest; global char large[%zu];"
             "kernel void k(global int *v, rest r) { *v = large[*v] += r.bytes[1]; }",
             size_of(CL_DEVICE_MAX_PARAMETER_SIZE) - sizeof(cl_mem),
             size_of(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE));
    kernel_of(source);
}

/* CLBlast asks for 1.1. */
void old_versions(void)
{
    const char *const options[] = {"-cl-std=CL1.1", "-cl-std=CL1.2"};
    for (size_t i = 0; i < sizeof(options) / sizeof(*options); i++) {
        cl_program program =
            program_of("kernel void k(global int *v) { v[get_global_id(0)] -= 2; }");
        OK(clBuildProgram(program, 0, NULL, options[i], NULL, NULL));
        cl_int v = 9;
        run_group(kernel_in(program), 1, &v, sizeof(v));
        EQUAL(v, 7);
    }
}

/* Enough that new functions get the addresses of ones that the compiler has seen and dropped. */
void many_programs(void)
{
    enum {
        PROGRAMS = 60,
        KERNELS = 8,
    };
    for (int number = 0; number < PROGRAMS; number++) {
        char source[4096];
        int length = 0;
        for (int i = 0; i < KERNELS; i++)
            length += snprintf(source + length, sizeof(source) - length,
                               "int f%d(int x) { return abs(x) + %d; }"
                               "kernel void k%d(global int *v, uchar2 p) { *v = f%d(p.x); }",
                               i, number, i, i);
        cl_program program = program_of(source);
        OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        cl_kernel kernels[KERNELS];
        OK(clCreateKernelsInProgram(program, KERNELS, kernels, NULL));
        for (int i = 0; i < KERNELS; i++)
            OK(clReleaseKernel(kernels[i]));
        OK(clReleaseProgram(program));
    }
}
