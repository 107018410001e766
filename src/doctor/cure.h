/* What `run --for` sets, so that an application uses a device. */
#pragma once

#include "doctor/fit.h"

struct cure {
    const struct device *device; /* the first GPU, or else the first device */
    strv variables, arguments;
    strv explanation; /* a paragraph for each setting */
};

/* `platform` is an install's, and has a device. */
struct cure cure_for(const struct application *application, const struct platform *platform,
                     strv command);
