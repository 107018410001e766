/* The fixes that the recipes have, and a generation has not. */
#pragma once

#include "recipe/recipe.h"
#include "store/proof.h"

struct shortfall {
    fix_list fixes;
    const char *release; /* of PoCL, whose recipe has them */
    bool other_release;  /* the generation is of an untested one, whose faults nobody has seen */
    bool overridden;     /* a user's recipe replaces that one, and lacks some of them too */
    /* The kinds of device where that check finds one of the faults. */
    strv maths_fails_on, runtime_fails_on;
};

struct shortfall shortfall_of(const struct receipt *receipt, const struct recipes *recipes,
                              const struct facts *facts);
