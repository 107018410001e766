/* One context for several threads, and for several GPUs. */
#include "device.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    THREADS = 6,
    ROUNDS = 200,
};

static cl_mem step;

/* Odd threads share the queue, and all read one buffer that has yet to reach the device. */
static void *count(void *place)
{
    const int own = *(int *)place;
    char source[128];
    snprintf(source, sizeof(source),
             "kernel void k(global int *v, constant int *step) { *v += *step + %d; } // %d", own,
             getpid());
    cl_kernel kernel = kernel_of(source);
    cl_command_queue chosen = own % 2 ? queue : queue_of(own % 4 ? 0 : CL_QUEUE_PROFILING_ENABLE);
    cl_mem number = number_of(0);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &step));
    for (int round = 1; round <= ROUNDS; round++) {
        cl_event event = NULL;
        OK(clEnqueueNDRangeKernel(chosen, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &event));
        cl_int got = 0;
        if (round % 3 == 0) {
            OK(clEnqueueReadBuffer(queue, number, CL_TRUE, 0, sizeof(got), &got, 1, &event, NULL));
            EQUAL(got, round * (own + 10));
        } else if (round % 5 == 0) {
            OK(clFinish(chosen));
            EQUAL(status_of(event), CL_COMPLETE);
        }
        OK(clReleaseEvent(event));
    }
    return NULL;
}

void threads(void)
{
    step = number_of(10);
    pthread_t all[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        OK(pthread_create(&all[i], NULL, count, &numbers[i]));
    }
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(all[i], NULL));
}

static void identify(cl_device_id gpu, cl_uchar uuid[CL_UUID_SIZE_KHR], cl_uint *bus)
{
    cl_device_pci_bus_info_khr address;
    OK(clGetDeviceInfo(gpu, CL_DEVICE_UUID_KHR, CL_UUID_SIZE_KHR, uuid, NULL));
    OK(clGetDeviceInfo(gpu, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof(address), &address, NULL));
    *bus = address.pci_bus;
}

void two_gpus(void)
{
    cl_platform_id platform = NULL;
    cl_device_id gpus[2];
    cl_command_queue queues[2];
    cl_uchar uuids[2][CL_UUID_SIZE_KHR];
    cl_uint buses[2] = {0};
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 2, gpus, buses));
    EQUAL(buses[0], 2);
    context = clCreateContext(NULL, 2, gpus, NULL, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        identify(gpus[i], uuids[i], &buses[i]);
        queues[i] = clCreateCommandQueueWithProperties(context, gpus[i], NULL, NULL);
    }
    EQUAL(buses[0] != buses[1] && memcmp(uuids[0], uuids[1], CL_UUID_SIZE_KHR) != 0, 1);

    cl_program program = program_of("kernel void k(const global int *in, global int *out) {"
                                    "    *out = *in * 2;"
                                    "}");
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = kernel_in(program);
    cl_mem number = number_of(1);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &number));
    cl_event last = NULL;
    for (int i = 0; i < 6; i++)
        OK(clEnqueueNDRangeKernel(queues[i % 2], kernel, 1, NULL, &(size_t){1}, NULL, i > 0,
                                  i ? (cl_event[]){last} : NULL, &last));
    OK(clWaitForEvents(1, &last));

    queue = queues[0];
    cl_int *mapped = map(number, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof(cl_int));
    EQUAL((*mapped)++, 64);
    unmap(number, mapped);
    OK(clFinish(queue));
    queue = queues[1];
    EQUAL(value_of(number), 65);
}
