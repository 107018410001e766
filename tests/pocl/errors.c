/* What cannot be done gives OpenCL's error and says why, and the program goes on. */
#include "device.h"

#include <pthread.h>
#include <string.h>

void fatal_errors(void)
{
    /* One is in the front end, and one in the code generator. */
    const char *const sources[] = {
        "#pragma clang __debug llvm_fatal_error\nkernel void k(global int *v) { *v = 1; }",
        "int foreign(void) __asm__(\"llvm.amdgcn.workitem.id.x\");"
        "kernel void k(global int *v) { *v = foreign(); }"};
    for (int i = 0; i < 4; i++) {
        cl_program program = program_of(sources[i % 2]);
        EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        EQUAL(strstr(log_of(program), i % 2 ? "Cannot select" : "llvm_fatal_error") != NULL, 1);
        OK(clReleaseProgram(program));
    }
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
    open_device();
    cl_int v = 0;
    run_group(kernel_of("kernel void k(global int *v) { *v = 2; }"), 1, &v, sizeof(v));
    EQUAL(v, 2);
}

void local_memory(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *v, local char *a, local char *b) {"
                                 "    local int own[25];"
                                 "    own[*v] = a[*v] = b[*v] = 3;"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);"
                                 "    *v = own[0] + a[0] + b[0];"
                                 "}");
    cl_ulong all = 0;
    cl_ulong used = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(all), &all, NULL));
    OK(clSetKernelArg(kernel, 1, 4, NULL));
    OK(clSetKernelArg(kernel, 2, all - 103, NULL));
    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(used), &used,
                                NULL));
    EQUAL(used, all + 1);
    cl_mem number = number_of(0);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL),
          CL_OUT_OF_RESOURCES);
    EQUAL(strstr(last_report, "local memory") != NULL, 1);

    /* To the last byte. */
    OK(clSetKernelArg(kernel, 2, all - 104, NULL));
    launch(kernel, number, 1);
}

static void *wait_in_vain(void *event)
{
    EQUAL(clWaitForEvents(1, (cl_event[]){event}), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    return NULL;
}

static void fails_with(const char *source, const char *reason)
{
    cl_kernel kernel = kernel_of(source);
    cl_mem number = number_of(0);
    cl_command_queue other = queue_of(0);
    cl_int status = 0;
    cl_event events[3] = {clCreateUserEvent(context, &status)};
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 1, events, &events[1]));
    OK(clEnqueueMarkerWithWaitList(other, 1, &events[1], &events[2]));
    pthread_t waiter;
    OK(pthread_create(&waiter, NULL, wait_in_vain, events[2]));
    OK(clSetUserEventStatus(events[0], CL_COMPLETE));
    OK(pthread_join(waiter, NULL));
    EQUAL(status_of(events[1]), CL_OUT_OF_RESOURCES);
    EQUAL(strstr(last_report, reason) != NULL, 1);

    /* The program has not asked that queue yet, so it gets no result from there. */
    cl_int got = 0;
    EQUAL(clEnqueueReadBuffer(queue, number, CL_TRUE, 0, sizeof(got), &got, 0, NULL, NULL),
          CL_OUT_OF_RESOURCES);
    launch(kernel, number, 1);
    EQUAL(clFinish(queue), CL_OUT_OF_RESOURCES);
    for (int i = 0; i < 3; i++)
        OK(clReleaseEvent(events[i]));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(number));
    OK(clReleaseCommandQueue(other));
}

void faulting_kernel(void)
{
    fails_with("kernel void k(global int *v) { *(global int *)(8L + *v) = 1; }",
               "CUDA_ERROR_ILLEGAL_ADDRESS");
}

void watchdog(void)
{
    setenv("WSL_WATCHDOG", "1", 1);
    fails_with("kernel void k(global int *v) { *v = 1; }", "CUDA_ERROR_LAUNCH_TIMEOUT");
}
