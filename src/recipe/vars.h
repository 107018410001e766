/* The named facts that conditions test and that ${name} stands for. */
#pragma once

#include "base/error.h"

/* Facts become known in stages, and a section is judged with only some of them. */
enum fact_group {
    FACTS_MACHINE = 1 << 0,
    FACTS_REQUEST = 1 << 1,
    FACTS_DEVICE = 1 << 2,
    FACTS_VERSIONS = 1 << 3, /* of the choices, which a receipt keeps */
    FACTS_BUILD = 1 << 4,
    FACTS_OPENCL = 1 << 5,
    FACTS_COMMAND = 1 << 6,
};

struct var {
    const char *name;
    const char *value;
};

/* A name may have several values, as "device" has when both are built. */
typedef VEC(struct var) var_list;

/* A NULL or empty value leaves the fact absent. */
void vars_add(var_list *vars, const char *name, const char *value);
const char *vars_get(var_list vars, const char *name);
var_list vars_copy(var_list vars);

/* Fails unless `name` is a fact, and `value` (if not NULL) is one that it can have. */
bool vars_check(const char *name, const char *value, struct error *err);
/* Of a fact that has been checked. */
enum fact_group vars_group(const char *name);

/* Fails on an unclosed or unknown ${name}. */
bool template_check(const char *text, struct error *err);
/* Replaces each ${name}, once: a value is never expanded again. An absent fact gives "unknown",
 * and its name goes to `absent` unless that is NULL. */
const char *template_expand(const char *text, var_list vars, const char **absent);
/* The lines as one expanded text; NULL if there are none. */
const char *template_join(strv lines, const char *separator, var_list vars);
