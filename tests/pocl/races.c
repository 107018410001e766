/* Races between the run time's threads, made likely by a pause wherever it lets go of a lock. */
#include "device.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static atomic_bool pausing;

/* Takes the place of the C library's, for PoCL too. */
int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    static _Thread_local int (*real)(pthread_mutex_t *);
    static _Thread_local unsigned seed;
    if (!real)
        real = dlsym(RTLD_NEXT, "pthread_mutex_unlock");
    const int error = real(mutex);
    if (pausing && rand_r(&seed) % 16 == 0)
        usleep(rand_r(&seed) % 200);
    return error;
}

/* One thread ends cancelled commands while another ends the rest of what they wait for. */
void racing_failures(void)
{
    enum {
        GATES = 8,
    };
    queue = queue_of(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    /* So that a use of freed memory shows. */
    mallopt(M_PERTURB, 0x55);
    for (int round = 0; round < 300; round++) {
        cl_event gates[GATES];
        for (int i = 0; i < GATES; i++)
            gates[i] = user_event();
        for (int i = 0; i < 3; i++)
            OK(clEnqueueMarkerWithWaitList(queue, GATES, gates, NULL));
        pausing = true;
        for (int i = GATES - 1; i >= 0; i--) {
            OK(clSetUserEventStatus(gates[i], i == GATES - 1 ? -1 : CL_COMPLETE));
            OK(clReleaseEvent(gates[i]));
        }
        OK(clFinish(queue));
        pausing = false;
    }
}

static void *open_gate(void *gate)
{
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

/* One is never set. The other is released before the call that has set it returns. */
void released_gates(void)
{
    mallopt(M_PERTURB, 0x55);
    const cl_uint holders = holders_of_context();
    pausing = true;
    for (int round = 0; round < 300; round++) {
        cl_event gates[] = {user_event(), user_event(), user_event()};
        OK(clEnqueueMarkerWithWaitList(queue, 2, gates, NULL));
        OK(clReleaseEvent(gates[0]));
        OK(clSetUserEventStatus(gates[1], -1));
        OK(clReleaseEvent(gates[1]));

        OK(clEnqueueMarkerWithWaitList(queue, 1, &gates[2], NULL));
        pthread_t opener;
        OK(pthread_create(&opener, NULL, open_gate, gates[2]));
        OK(clFinish(queue));
        OK(clReleaseEvent(gates[2]));
        OK(pthread_join(opener, NULL));
    }
    wait_for_holders(holders);
}
