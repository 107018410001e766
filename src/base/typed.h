/* A path as a person has typed it. */
#pragma once

#include "base/error.h"

/* The one place that it means, as an absolute path without "..". A leading "~" is a home. Refuses
 * what only Windows or a shell would understand, and a relative path from a folder that is gone. */
bool typed_path(const char *typed, const char **path, struct error *err);

/* Whether it is meant as an address, and not as a path. */
bool typed_is_url(const char *typed);
