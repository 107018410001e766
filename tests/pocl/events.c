/* User events, callbacks, and the order and the times of commands. */
#include "device.h"

#include <unistd.h>

/* The result shows the order of the launches. */
#define APPEND_DIGIT "kernel void k(global int *v, int digit) { *v = *v * 10 + digit; }"

static cl_event append(cl_command_queue to, cl_mem number, cl_int digit, cl_uint waits,
                       const cl_event *list)
{
    static cl_kernel kernel;
    kernel = kernel ?: kernel_of(APPEND_DIGIT);
    const size_t one = 1;
    cl_event event = NULL;
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    OK(clSetKernelArg(kernel, 1, sizeof(digit), &digit));
    OK(clEnqueueNDRangeKernel(to, kernel, 1, NULL, &one, NULL, waits, list, &event));
    return event;
}

void user_events(void)
{
    cl_mem number = number_of(0);
    cl_command_queue other = queue_of(0);
    cl_event gates[] = {user_event(), user_event()};
    cl_event first = append(queue, number, 1, 2, gates);
    cl_event second = append(queue, number, 2, 0, NULL);
    cl_event third = append(other, number, 3, 1, &second);

    /* Other queues go on meanwhile, and memory can be freed. */
    cl_mem aside = number_of(0);
    cl_event unheld = append(queue_of(0), aside, 7, 0, NULL);
    OK(clWaitForEvents(1, &unheld));
    OK(clReleaseMemObject(aside));
    OK(clSetUserEventStatus(gates[1], CL_COMPLETE));
    usleep(20000);
    EQUAL(status_of(first) > CL_RUNNING && status_of(third) > CL_RUNNING, 1);

    OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
    OK(clWaitForEvents(1, &third));
    EQUAL(status_of(first), CL_COMPLETE);
    EQUAL(status_of(second), CL_COMPLETE);
    EQUAL(value_of(number), 123);
}

void two_queues(void)
{
    cl_mem number = number_of(0);
    cl_command_queue queues[] = {queue, queue_of(0)};
    cl_event last = NULL;
    for (int digit = 1; digit <= 8; digit++)
        last = append(queues[digit % 2], number, digit, last != NULL, last ? &last : NULL);
    EQUAL(value_of(number), 12345678);
}

static void CL_CALLBACK note(cl_event event, cl_int status, void *place)
{
    __atomic_store_n((cl_int *)place, status, __ATOMIC_SEQ_CST);
}

static cl_int noted(const cl_int *place)
{
    while (__atomic_load_n(place, __ATOMIC_SEQ_CST) == CL_QUEUED)
        usleep(100);
    return *place;
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

void callbacks(void)
{
    cl_mem number = number_of(0);
    cl_event gates[] = {user_event(), user_event()};
    cl_event first = append(queue, number, 1, 1, &gates[0]);
    cl_event second = append(queue, number, 2, 1, &gates[1]);
    cl_int heard[] = {CL_QUEUED, CL_QUEUED, CL_QUEUED};
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        OK(clSetEventCallback(second, status, note, &heard[status]));
    OK(clSetEventCallback(first, CL_COMPLETE, open_gate, gates[1]));
    OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        EQUAL(noted(&heard[status]), status);

    /* Also after a pause, and in a queue that is released. */
    usleep(300000);
    cl_command_queue other = queue_of(0);
    cl_event third = append(other, number, 3, 0, NULL);
    OK(clReleaseCommandQueue(other));
    poll_until_over(third);
    EQUAL(value_of(number), 123);
}

void cancelled_commands(void)
{
    cl_mem number = number_of(0);
    cl_event gates[] = {user_event(), user_event()};
    cl_event first = append(queue, number, 1, 2, gates);
    cl_event second = append(queue_of(0), number, 2, 1, &first);
    cl_int heard = CL_QUEUED;
    OK(clSetEventCallback(first, CL_COMPLETE, note, &heard));
    OK(clSetUserEventStatus(gates[0], -1));
    append(queue, number, 3, 0, NULL);
    EQUAL(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(noted(&heard) < 0, 1);

    cl_int got = -1;
    EQUAL(clEnqueueReadBuffer(queue, number, CL_TRUE, 0, sizeof(got), &got, 1, &first, NULL),
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(got, -1);
    cl_int status = 0;
    EQUAL(clEnqueueMapBuffer(queue, number, CL_TRUE, CL_MAP_READ, 0, sizeof(got), 1, &gates[0],
                             NULL, &status),
          NULL);
    EQUAL(status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(value_of(number), 3);
}

/* What follows a cancelled command still runs, and still after what came before that. */
static void keep_order_around(cl_int (*cancel)(cl_command_queue, cl_uint, const cl_event *,
                                               cl_event *))
{
    cl_mem number = number_of(0);
    cl_event gates[] = {user_event(), user_event()};
    cl_event cancelled[2];
    append(queue, number, 1, 1, &gates[0]);
    OK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    OK(cancel(queue, 1, &gates[1], &cancelled[0]));
    cl_event before_failure = append(queue, number, 2, 0, NULL);
    OK(clSetUserEventStatus(gates[1], -1));
    OK(cancel(queue, 1, &gates[1], &cancelled[1]));
    cl_event after_failure = NULL;
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &after_failure));
    usleep(20000);
    EQUAL(status_of(before_failure) > CL_RUNNING && status_of(after_failure) > CL_RUNNING, 1);

    OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
    OK(clFinish(queue));
    EQUAL(status_of(cancelled[0]) < 0 && status_of(cancelled[1]) < 0, 1);
    EQUAL(value_of(number), 12);
}

void order_after_failure(void)
{
    keep_order_around(clEnqueueMarkerWithWaitList);
    queue = queue_of(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    keep_order_around(clEnqueueBarrierWithWaitList);
}

void out_of_order(void)
{
    cl_command_queue_properties offered = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, sizeof(offered), &offered,
                       NULL));
    EQUAL(offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    queue = queue_of(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem number = number_of(0);
    cl_event gate = user_event();
    append(queue, number, 2, 1, &gate);
    cl_event passing = append(queue, number, 1, 0, NULL);
    cl_event marker = NULL;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &passing, &marker));
    OK(clWaitForEvents(1, &marker));
    EQUAL(value_of(number), 1);

    OK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    OK(clEnqueueBarrierWithWaitList(queue, 1, &passing, NULL));
    cl_event last = append(queue, number, 3, 0, NULL);
    usleep(20000);
    EQUAL(status_of(last) > CL_RUNNING, 1);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EQUAL(value_of(number), 123);
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    OK(clGetEventProfilingInfo(event, moment, sizeof(time), &time, NULL));
    return time;
}

void profiling(void)
{
    static char bytes[1 << 20];
    const size_t half = sizeof(bytes) / 2;
    queue = queue_of(CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = buffer_of(0, sizeof(bytes), NULL);
    cl_ulong before = 0;
    cl_ulong on_host = 0;
    OK(clGetDeviceAndHostTimer(device, &before, &on_host));
    for (int round = 0; round < 20; round++) {
        cl_event events[4];
        OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, half, bytes, 0, NULL, &events[0]));
        OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, half, half, 0, NULL, &events[1]));
        events[2] = append(queue, buffer, 0, 0, NULL);
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, half, bytes, 0, NULL, &events[3]));
        EQUAL(time_of(events[0], CL_PROFILING_COMMAND_QUEUED) >= before, 1);
        for (int i = 0; i < 4; i++) {
            for (cl_uint at = CL_PROFILING_COMMAND_QUEUED; at < CL_PROFILING_COMMAND_END; at++)
                EQUAL(time_of(events[i], at) <= time_of(events[i], at + 1), 1);
            EQUAL(time_of(events[i], CL_PROFILING_COMMAND_START) >= before, 1);
            before = time_of(events[i], CL_PROFILING_COMMAND_END);
            EQUAL(before > time_of(events[i], CL_PROFILING_COMMAND_START), 1);
        }
        usleep(5000);
    }
    cl_ulong after = 0;
    OK(clGetDeviceAndHostTimer(device, &after, &on_host));
    EQUAL(after >= before, 1);
}

/* Other commands end while the device's own thread is still issuing the held one. */
void overtaken_profiling(void)
{
    queue = queue_of(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    cl_mem number = number_of(0);
    cl_mem aside = number_of(7);
    cl_event gate = user_event();
    cl_event held = append(queue, number, 1, 1, &gate);
    setenv("FAKE_CUDA_SLOW_THREADS", "1", 1);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (status_of(held) > CL_COMPLETE)
        EQUAL(value_of(aside), 7);
    EQUAL(status_of(held), CL_COMPLETE);
    EQUAL(time_of(held, CL_PROFILING_COMMAND_END) > time_of(held, CL_PROFILING_COMMAND_START), 1);
    EQUAL(value_of(number), 1);
}

void rare_calls(void)
{
    const cl_command_queue_properties any_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_mem number = number_of(0);
    cl_event gate = user_event();
    cl_command_queue_properties old = 1;
    OK(clSetCommandQueueProperty(queue, any_order | CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &old));
    EQUAL(old, 0);
    OK(clEnqueueWaitForEvents(queue, 1, &gate));
    cl_event first = append(queue, number, 1, 0, NULL);
    OK(clSetCommandQueueProperty(queue, any_order, CL_FALSE, NULL));
    append(queue, number, 2, 0, NULL);
    EQUAL(status_of(first) > CL_RUNNING, 1);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(value_of(number), 12);
    EQUAL(time_of(first, CL_PROFILING_COMMAND_END) > 0, 1);
    EQUAL(clSetCommandQueueProperty(queue, 1 << 20, CL_TRUE, NULL), CL_INVALID_VALUE);

    cl_int status = 0;
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, any_order | CL_QUEUE_ON_DEVICE,
                                             0};
    clCreateCommandQueueWithProperties(context, device, on_device, &status);
    EQUAL(status, CL_INVALID_QUEUE_PROPERTIES);
    clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, 1, &status);
    EQUAL(status, CL_INVALID_CONTEXT);
}

void empty_launch(void)
{
    cl_kernel kernel = kernel_of("kernel void k(global int *v) { *v = 1; }");
    cl_mem number = number_of(5);
    cl_event gate = user_event();
    cl_event event = NULL;
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){4, 0}, NULL, 1, &gate, &event));
    EQUAL(status_of(event) > CL_RUNNING, 1);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(value_of(number), 5);
}
