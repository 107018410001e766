/* OpenCL's platforms and devices. Only a probe child may call the functions. */
#pragma once

#include "base/record.h"

#define LOADER_NAME "libOpenCL.so.1"

struct device {
    const char *name;
    const char *type;    /* "gpu", "cpu" or "other" */
    const char *problem; /* why a trivial kernel failed on it, where one was tried */
    void *id;

    /* These are not stored in a receipt. */
    const char *vendor;  /* of the hardware: nvidia, intel, amd or other */
    const char *version; /* "3.0" */
    strv c_versions;
    strv features; /* images, out-of-order, profiling, fp64, fp16, svm, subgroups */
    bool tried;

    /* These stay in the child. */
    size_t max_group_size, local_bytes, max_buffer_bytes, compute_units, float_width;
    strv extensions;
    bool float_denormals, half_denormals, exact_divide;
};

struct platform {
    const char *name;
    const char *version;
    VEC(struct device) devices;
    const char *library; /* the file that serves it; not stored in a receipt */
};
typedef VEC(struct platform) platform_list;
extern const struct record platform_record;

/* Opens a loader, and lists what it finds in its order. No platform is no error. */
bool opencl_platforms(const char *loader, platform_list *platforms, struct error *err);
/* The device of the system's loader that the first two arguments number: platform, then device. */
bool opencl_device(strv args, const struct device **device, struct error *err);
/* Adds those of one ICD, without a loader. */
bool opencl_icd_platforms(const char *library, platform_list *platforms, struct error *err);
/* Fills the vendor, the versions, the features, the extensions and how it treats floats. */
void opencl_ask_abilities(struct device *device);
