#pragma once

#include "base/str.h"

/* The names that a loader reads in a vendors folder, hidden ones too. None for NULL. */
strv icd_names(const char *dir);
