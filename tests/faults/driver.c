/* Usage: failing-driver
 * Runs one OpenCL program over the fake driver again and again, with each of the driver's calls
 * failing in turn: once, and then for good. No run may crash or hang. One that meets no error must
 * have the right result, and one that does must be told why, and must be able to release it all. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RIGHT,
    WRONG,
    REFUSED = 10, /* with an error, and a reason */
    UNEXPLAINED,
    UNRELEASED,
};

enum {
    /* Enough for a copy by several threads. */
    INTS = 2 << 20,
};

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queues[2];
    cl_program program;
    cl_kernel kernel;
    cl_mem buffers[2];
    cl_event gate, launched;
    cl_int *shared;
} made;
static cl_int numbers[INTS];
static cl_int status;
static bool explained;

static void CL_CALLBACK hear(const char *text, const void *data, size_t size, void *own)
{
    __atomic_store_n(&explained, strstr(text, "CUDA_ERROR") || strstr(text, "SVM"),
                     __ATOMIC_SEQ_CST);
}

static bool open_device(void)
{
    /* Without a context there is nobody to tell. */
    cl_platform_id platform = NULL;
    explained = clGetPlatformIDs(1, &platform, NULL) ||
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &made.device, NULL);
    if (explained)
        return false;
    made.context = clCreateContext(NULL, 1, &made.device, hear, NULL, &status);
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    for (int i = 0; i < 2 && !status; i++)
        made.queues[i] = clCreateCommandQueueWithProperties(made.context, made.device,
                                                            i ? timed : NULL, &status);
    return !status;
}

static bool build(void)
{
    const char *source = "kernel void k(global int *v, constant int *c) { *v += *c; }";
    made.program = clCreateProgramWithSource(made.context, 1, &source, NULL, &status);
    if (clBuildProgram(made.program, 0, NULL, NULL, NULL, NULL)) {
        char log[4096] = "";
        clGetProgramBuildInfo(made.program, made.device, CL_PROGRAM_BUILD_LOG, sizeof(log), log,
                              NULL);
        hear(log, NULL, 0, NULL);
        return false;
    }
    made.kernel = clCreateKernel(made.program, "k", &status);
    return !status;
}

static bool make_buffers(void)
{
    made.buffers[0] = clCreateBuffer(made.context, 0, sizeof(numbers), NULL, &status);
    if (!status)
        made.buffers[1] = clCreateBuffer(made.context, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
                                         2 * sizeof(cl_int), (cl_int[]){20, 0}, &status);
    return !status;
}

static void *wait_for_launch(void *result)
{
    *(cl_int *)result = clWaitForEvents(1, &made.launched);
    return NULL;
}

/* Another thread already waits when the launch is let go. */
static bool launch(void)
{
    made.gate = clCreateUserEvent(made.context, &status);
    if (clSetKernelArg(made.kernel, 0, sizeof(cl_mem), &made.buffers[0]) ||
        clSetKernelArg(made.kernel, 1, sizeof(cl_mem), &made.buffers[1]) ||
        clEnqueueNDRangeKernel(made.queues[0], made.kernel, 1, NULL, &(size_t){1}, NULL, 1,
                               &made.gate, &made.launched))
        return false;
    pthread_t waiter;
    cl_int waited = 0;
    pthread_create(&waiter, NULL, wait_for_launch, &waited);
    status = clEnqueueCopyBuffer(made.queues[1], made.buffers[0], made.buffers[0], 0,
                                 sizeof(cl_int), sizeof(cl_int), 1, &made.launched, NULL);
    clSetUserEventStatus(made.gate, CL_COMPLETE);
    pthread_join(waiter, NULL);
    return !status && !waited;
}

static bool change_through_a_map(cl_command_queue queue, cl_mem buffer)
{
    cl_int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        2 * sizeof(cl_int), 0, NULL, NULL, &status);
    if (status)
        return false;
    mapped[1] += 300;
    return !clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
}

static bool move_data(cl_command_queue queue, cl_mem buffer)
{
    const size_t zero[] = {0, 0, 0};
    const size_t third[] = {2 * sizeof(cl_int), 0, 0};
    const size_t region[] = {sizeof(cl_int), 1, 1};
    const cl_int pair[] = {6, 7};
    return change_through_a_map(queue, buffer) &&
           !clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, third, zero, region, 0, 0, 0, 0, pair,
                                     0, NULL, NULL) &&
           !clEnqueueFillBuffer(queue, buffer, pair, sizeof(pair), 2 * sizeof(pair),
                                2 * sizeof(pair), 0, NULL, NULL) &&
           !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(numbers), numbers, 0, NULL, NULL);
}

static bool use_shared_memory(cl_command_queue queue)
{
    made.shared = clSVMAlloc(made.context, CL_MEM_READ_WRITE, sizeof(cl_int), 0);
    if (!made.shared ||
        clEnqueueSVMMemFill(queue, made.shared, &(cl_int){9}, sizeof(cl_int), sizeof(cl_int), 0,
                            NULL, NULL) ||
        clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, made.shared, sizeof(cl_int), 0, NULL, NULL))
        return false;
    numbers[3] = *made.shared;
    return !clEnqueueSVMUnmap(queue, made.shared, 0, NULL, NULL) && !clFinish(queue);
}

/* The device keeps one event, for its clock. Another thread may still be letting go. */
static bool driver_gets_all_back(void)
{
    const _Atomic int *handles =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "fake_cuda_handles");
    for (int tries = 0; handles && *handles > 1 && tries < 1000; tries++)
        usleep(10000);
    return !made.context || (handles && *handles <= 1);
}

static bool release_all(void)
{
    cl_int failed = 0;
    for (int i = 0; i < 2; i++) {
        if (made.queues[i])
            clFinish(made.queues[i]);
        failed |= made.queues[i] && clReleaseCommandQueue(made.queues[i]);
        failed |= made.buffers[i] && clReleaseMemObject(made.buffers[i]);
    }
    if (made.shared)
        clSVMFree(made.context, made.shared);
    failed |= made.gate && clReleaseEvent(made.gate);
    failed |= made.launched && clReleaseEvent(made.launched);
    failed |= made.kernel && clReleaseKernel(made.kernel);
    failed |= made.program && clReleaseProgram(made.program);
    failed |= made.context && clReleaseContext(made.context);
    return !failed && driver_gets_all_back();
}

static int run(void)
{
    numbers[0] = 1;
    numbers[INTS - 1] = 5;
    bool done = open_device() && build() && make_buffers() &&
                !clEnqueueWriteBuffer(made.queues[0], made.buffers[0], CL_TRUE, 0, sizeof(numbers),
                                      numbers, 0, NULL, NULL);
    numbers[INTS - 1] = 0;
    done = done && launch() && move_data(made.queues[1], made.buffers[0]) &&
           use_shared_memory(made.queues[1]);
    if (!release_all())
        return UNRELEASED;
    if (!done)
        return explained ? REFUSED : UNEXPLAINED;
    const cl_int right[] = {21, 321, 6, 9, 6, 7, 6, 7, 0};
    return memcmp(numbers, right, sizeof(right)) == 0 && numbers[INTS - 1] == 5 ? RIGHT : WRONG;
}

/* False if the run had fewer calls than that. */
static bool fail_call(int number, int *ending)
{
    char text[32];
    snprintf(text, sizeof(text), "%d", number);
    setenv("FAKE_CUDA_FAIL", text, 1);
    int ends[2];
    if (pipe(ends) != 0)
        exit(2);
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        alarm(60);
        exit(run());
    }
    close(ends[1]);
    wait(ending);
    const bool reached = read(ends[0], text, sizeof(text)) > 0;
    close(ends[0]);
    return reached;
}

int main(void)
{
    int runs = 0;
    int refused = 0;
    int bad = 0;
    for (int lasting = 0; lasting < 2; lasting++) {
        if (lasting)
            setenv("FAKE_CUDA_LASTING", "1", 1);
        for (int number = 1, reached = true; reached; number++) {
            int ending = 0;
            reached = fail_call(number, &ending);
            const bool was_refused = reached && WIFEXITED(ending) && WEXITSTATUS(ending) == REFUSED;
            runs += reached;
            refused += was_refused;
            if (ending == 0 || was_refused)
                continue;
            bad++;
            fprintf(stderr, "call %d%s: status %d, signal %d\n", number, lasting ? " and on" : "",
                    WEXITSTATUS(ending), WIFSIGNALED(ending) ? WTERMSIG(ending) : 0);
        }
    }
    printf("%d runs with a failure: %d gave an error, %d went wrong\n", runs, refused, bad);
    return bad != 0;
}
