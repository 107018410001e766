/* A stand-in for NVIDIA's driver. It lists the GPUs of the file "fake-gpus" beside it, keeps real
 * memory (memory.c), does its work late (streams.c), runs only the simplest kernels (launch.c), and
 * can fail any call (failures.c). That file's lines:
 *
 *     cuda 12080                        the driver's CUDA version
 *     gpu 8 9 NVIDIA GeForce RTX 4070   compute capability and name
 *     init 100                          what cuInit returns
 *     most 2                            cuInit is out of memory if more GPUs are visible
 *     refuse TEXT                       a module whose PTX holds this does not load
 *     version 572.16                    what NVML tells, where a copy of this has its name
 *     attribute 113 0                   an answer of cuDeviceGetAttribute; a negative one fails
 *     trace FILE                        cuInit makes that file
 *     crash | hang | noise              in cuInit
 */
#include "fake.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_GPUS = 8,
    LINE = 256,
    ATTRIBUTES = 256,
};

static struct {
    int major, minor;
    char name[LINE];
} gpus[MOST_GPUS];
static int gpu_count, version, init_status, most = MOST_GPUS;
static struct {
    bool given;
    int value;
} attributes[ATTRIBUTES];
static char release[LINE], refused[LINE];

static void read_line(char *line)
{
    char *rest = line + strcspn(line, " \n");
    if (strncmp(line, "cuda", 4) == 0) {
        version = (int)strtol(rest, NULL, 10);
    } else if (strncmp(line, "init", 4) == 0) {
        init_status = (int)strtol(rest, NULL, 10);
    } else if (strncmp(line, "gpu", 3) == 0 && gpu_count < MOST_GPUS) {
        gpus[gpu_count].major = (int)strtol(rest, &rest, 10);
        gpus[gpu_count].minor = (int)strtol(rest, &rest, 10);
        snprintf(gpus[gpu_count++].name, LINE, "%.*s", (int)strcspn(rest + 1, "\n"), rest + 1);
    } else if (strncmp(line, "version", 7) == 0) {
        snprintf(release, LINE, "%.*s", (int)strcspn(rest + 1, "\n"), rest + 1);
    } else if (strncmp(line, "most", 4) == 0) {
        most = (int)strtol(rest, NULL, 10);
    } else if (strncmp(line, "refuse", 6) == 0) {
        snprintf(refused, LINE, "%.*s", (int)strcspn(rest + 1, "\n"), rest + 1);
    } else if (strncmp(line, "attribute", 9) == 0) {
        const unsigned long number = strtoul(rest, &rest, 10) % ATTRIBUTES;
        attributes[number].given = true;
        attributes[number].value = (int)strtol(rest, NULL, 10);
    } else if (strncmp(line, "trace", 5) == 0) {
        rest[strcspn(rest, "\n")] = '\0';
        close(creat(rest + 1, 0666));
    } else if (strncmp(line, "hang", 4) == 0) {
        pause();
    } else if (strncmp(line, "crash", 5) == 0) {
        raise(SIGKILL);
    } else if (strncmp(line, "noise", 5) == 0) {
        puts("{\"noise\": \xff from the driver");
    }
}

/* As many as $CUDA_VISIBLE_DEVICES names before its first mistake. */
static int count_visible(void)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    int count = 0;
    for (; list && *list >= '0' && *list < '0' + gpu_count; list += list[1] ? 2 : 1)
        count++;
    return list ? count : gpu_count;
}

int cuInit(unsigned flags)
{
    Dl_info self;
    char path[4096];
    char line[LINE];
    dladdr(&gpu_count, &self);
    snprintf(path, sizeof(path), "%s", self.dli_fname);
    const size_t length = strlen(dirname(path));
    snprintf(path + length, sizeof(path) - length, "/fake-gpus");
    FILE *file = fopen(path, "r");
    gpu_count = 0;
    while (file && fgets(line, sizeof(line), file))
        read_line(line);
    if (!file || fclose(file) != 0)
        return 999;
    if (gpu_count && !count_visible())
        return 100;
    gpu_count = count_visible();
    return gpu_count > most ? 2 : init_status ?: failure();
}

bool is_refused(const char *ptx)
{
    return *refused && strstr(ptx, refused);
}

int nvmlInitWithFlags(unsigned flags)
{
    return cuInit(0);
}

int nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    return snprintf(text, size, "%s", release) == 0;
}

int cuDriverGetVersion(int *value)
{
    *value = version;
    return failure();
}

int cuDeviceGetCount(int *count)
{
    *count = gpu_count;
    return failure();
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return failure();
}

int cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "%s", gpus[device].name);
    return failure();
}

int cuDeviceGetUuid(unsigned char uuid[16], int device)
{
    memset(uuid, 0xa0 + device, 16);
    return failure();
}

int cuDeviceGetUuid_v2(unsigned char uuid[16], int device)
{
    return cuDeviceGetUuid(uuid, device);
}

bool shares_managed_memory(void)
{
    return !attributes[89].given || attributes[89].value;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    /* Sizes of blocks, grids, shared and constant memory, and the warp. */
    static const int limits[] = {0, 1024, 1024, 1024, 64, 65535, 65535, 65535, 49152, 65536, 32};
    if (attributes[attribute % ATTRIBUTES].given)
        *value = attributes[attribute % ATTRIBUTES].value;
    else if (attribute == 75 || attribute == 76)
        *value = attribute == 75 ? gpus[device].major : gpus[device].minor;
    else if (attribute == 36 || attribute == 37)
        *value = attribute == 36 ? 8000000 : 128; /* the memory's kHz, and its bus: 256 GB/s */
    else if (attribute >= 58 && attribute <= 65)
        *value = attribute == 65 ? 2048 : 16384; /* an array's layers; an image's size */
    else if (attribute == 14 || attribute == 33)
        *value = attribute == 14 ? 512 : 1 + device; /* a buffer's alignment; the PCI bus */
    else
        *value = attribute < (int)(sizeof(limits) / sizeof(*limits)) ? limits[attribute] : 1;
    return *value < 0 ? INVALID_VALUE : failure();
}

/* Only with $FAKE_CUDA_PEERS. */
int cuDeviceCanAccessPeer(int *can, int device, int peer)
{
    *can = getenv("FAKE_CUDA_PEERS") != NULL;
    return failure();
}

#define DOES_NOTHING(name)                                                                         \
    int name(void)                                                                                 \
    {                                                                                              \
        return failure();                                                                          \
    }

/* clang-format off */
DOES_NOTHING(cuCtxDestroy_v2) DOES_NOTHING(cuCtxEnablePeerAccess) DOES_NOTHING(cuModuleUnload)
DOES_NOTHING(cuStreamWaitValue32) DOES_NOTHING(cuStreamWaitValue32_v2)
    /* clang-format on */
