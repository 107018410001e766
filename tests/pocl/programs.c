/* Linking, logs and binaries, and what the device says that it compiles. */
#include "device.h"

#include <string.h>
#include <unistd.h>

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

/* The two lists of extensions name the same ones. */
void versioned_extensions(void)
{
    cl_name_version listed[100];
    size_t size = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof(listed), listed, &size));
    const size_t count = size / sizeof(*listed);
    char *names = strdup(text_of(CL_DEVICE_EXTENSIONS));
    size_t named = 0;
    for (const char *name = strtok(names, " "); name; name = strtok(NULL, " "), named++) {
        size_t matches = 0;
        for (size_t i = 0; i < count; i++)
            matches += strcmp(listed[i].name, name) == 0;
        equal(__FILE__, __LINE__, name, (long long)matches, 1);
    }
    EQUAL(named, count);
    free(names);
}

void queries(void)
{
    EQUAL(strstr(text_of(CL_DEVICE_EXTENSIONS), "cl_khr_device_uuid cl_khr_pci_bus_info") != NULL,
          1);
    EQUAL(strlen(text_of(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED)), strlen("v0000-01-01-00"));
    EQUAL(size_of(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) > 0, 1);
    EQUAL(size_of(CL_DEVICE_MEM_BASE_ADDR_ALIGN), 512 * 8);
    cl_kernel kernel = kernel_of("kernel void k(global int *v) {"
                                 "    volatile int own[100];"
                                 "    own[v[0]] = 1, v[0] = own[v[1]];"
                                 "}");
    cl_ulong bytes = 0;
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(bytes), &bytes,
                                NULL));
    EQUAL(bytes >= 400 && bytes < 800, 1);
    cl_int status = 0;
    clCreateProgramWithIL(context, "text", 4, &status);
    EQUAL(status, CL_INVALID_OPERATION);
}

static cl_int result_of(const char *source, const char *options)
{
    cl_program program = program_of(source);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_int v = 0;
    run_group(kernel_in(program), 1, &v, sizeof(v));
    return v;
}

static void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    EQUAL(file && fputs(text, file) >= 0 && fclose(file) == 0, 1);
}

/* The cache must see each change of what a text means. */
void cached_builds(void)
{
    char folder[] = "/tmp/pocl-tests-XXXXXX";
    EQUAL(mkdtemp(folder) && chdir(folder) == 0, 1);
    const char *const asking =
        "#if __has_include(\"n.h\")\n#define N 1\n#else\n#define N 2\n#endif\n"
        "kernel void k(global int *v) { *v = N; }";
    const char *const including = "#define FILE \"n.h\"\n#inc\\\nlude FILE\n"
                                  "kernel void k(global int *v) { *v = N; }";
    const char *const plain = "kernel void k(global int *v) { *v = N; }";
    for (int round = 0; round < 2; round++) {
        EQUAL(result_of(asking, NULL), 2);
        write_text("n.h", "#define N 3\n");
        EQUAL(result_of(asking, NULL), 1);
        EQUAL(result_of(including, NULL), 3);
        write_text("n.h", "#define N 4\n");
        EQUAL(result_of(including, NULL), 4);
        EQUAL(result_of(plain, "-DN=5"), 5);
        EQUAL(result_of(plain, "-DN=6"), 6);
        OK(unlink("n.h"));
    }
    OK(rmdir(folder));
}

static void build_binary_twice(const char *options, cl_int right)
{
    cl_program first = program_of("kernel void k(global int *v) { *v = V; }");
    OK(clBuildProgram(first, 0, NULL, options, NULL, NULL));
    size_t size = 0;
    unsigned char *binary = binary_of(first, &size);
    cl_program second = clCreateProgramWithBinary(context, 1, &device, &size,
                                                  (const unsigned char *[]){binary}, NULL, NULL);
    free(binary);
    for (int i = 0; i < 2; i++) {
        OK(clBuildProgram(second, 0, NULL, NULL, NULL, NULL));
        cl_kernel kernel = kernel_in(second);
        cl_int v = 0;
        run_group(kernel, 1, &v, sizeof(v));
        EQUAL(v, right);
        OK(clReleaseKernel(kernel));
    }
}

/* Two, which must not meet in the cache. */
void built_twice(void)
{
    build_binary_twice("-DV=8", 8);
    build_binary_twice("-DV=9", 9);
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
