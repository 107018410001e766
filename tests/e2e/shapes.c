/* Usage: shapes PLATFORM DEVICE. Proves each shape of the SGEMM that the device's local memory
 * holds, also those that clsetup would choose for other devices. */
#include "verify/sgemm.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct error err = {0};
    const struct device *device = NULL;
    bool ok = argc == 3 && opencl_device(STRV(argv[1], argv[2]), &device, &err);
    int proven = 0;
    for (const struct shape *shape = sgemm_shapes; ok && shape->across; shape++) {
        struct multiplier multiplier;
        if (sgemm_local_bytes(shape) > device->local_bytes)
            continue;
        ok = sgemm_build(device, shape, &multiplier, &err) && sgemm_prove(&multiplier, &err);
        proven += ok;
    }
    printf("%d shapes are right%s%s\n", proven, ok ? "" : ", and then: ", err.message ?: "");
    return !ok;
}
