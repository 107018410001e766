/* What `bench` measures, and a run of it as a file. docs/speed.md describes the format. */
#pragma once

#include "base/record.h"

enum {
    FIGURES_FORMAT = 1,
};

/* A number that is not known is NaN, which JSON shows as null. */
struct figure {
    const char *name, *unit;
    double value;
    double peak;         /* the most that the device allows */
    double was;          /* in the run that this one is compared with */
    const char *problem; /* why there is no value */
};
typedef VEC(struct figure) figure_list;

struct figures {
    long format;
    const char *clsetup, *time;
    const char *device, *platform;
    figure_list results;
};
extern const struct record figures_record;

struct figure figure_make(const char *name, const char *unit, double value);
/* How many times better it is than it was. */
double figure_gain(const struct figure *figure);

bool figures_load(const char *path, struct figures *figures, struct error *err);
/* Fills `was`. */
void figures_compare(const struct figures *figures, const struct figures *earlier);
