/* Makes the driver's calls fail. The call of the number in $FAKE_CUDA_FAIL does, and with
 * $FAKE_CUDA_LASTING so do all after it. The first that does says so on standard output. */
#include "fake.h"

#include <stdio.h>
#include <stdlib.h>

static int broken;

void break_driver(int status)
{
    __atomic_store_n(&broken, status, __ATOMIC_SEQ_CST);
}

int failure(void)
{
    static long calls;
    const char *chosen = getenv("FAKE_CUDA_FAIL");
    if (!chosen || __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST) != strtol(chosen, NULL, 10))
        return __atomic_load_n(&broken, __ATOMIC_SEQ_CST);
    puts("a call fails");
    fflush(stdout);
    if (!getenv("FAKE_CUDA_LASTING"))
        return OUT_OF_MEMORY;
    break_driver(ILLEGAL_ADDRESS);
    return ILLEGAL_ADDRESS;
}

int failure_in_context(void)
{
    return failure() ?: current ? 0 : INVALID_CONTEXT;
}

int cuGetErrorName(int status, const char **name)
{
    switch (status) {
    case OUT_OF_MEMORY:
        *name = "CUDA_ERROR_OUT_OF_MEMORY";
        break;
    case 100:
        *name = "CUDA_ERROR_NO_DEVICE";
        break;
    case ILLEGAL_ADDRESS:
        *name = "CUDA_ERROR_ILLEGAL_ADDRESS";
        break;
    case 702:
        *name = "CUDA_ERROR_LAUNCH_TIMEOUT";
        break;
    default:
        *name = "CUDA_ERROR_UNKNOWN";
    }
    return 0;
}

int cuGetErrorString(int status, const char **text)
{
    return cuGetErrorName(status, text);
}
