/* One file over HTTP, through a network that may fail. */
#pragma once

#include "base/journal.h"

struct download {
    const char *url;
    const char *path; /* what it holds already is kept, and the rest is added */
    long limit;       /* bytes */
    const char *hint; /* for a failure of the network or the server */
    const struct journal *journal;
};

/* Tries again, for a while, after a fault that may pass. The file is synced. */
bool download(const struct download *request, struct error *err);
