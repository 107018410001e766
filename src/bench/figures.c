#include "bench/figures.h"

#include <math.h>

#define F(member) FIELD(TYPE, member)

#define TYPE struct figure
static const struct record figure_record =
    RECORD(TYPE, F(name), F(unit), F(value), F(peak), F(was), F(problem));
#undef TYPE

#define TYPE struct figures
const struct record figures_record = RECORD(TYPE, F(format), F(clsetup), F(time), F(device),
                                            F(platform), OBJECTS(TYPE, results, figure_record));
#undef TYPE

struct figure figure_make(const char *name, const char *unit, double value)
{
    return (struct figure){name, unit, value, NAN, NAN, NULL};
}

double figure_gain(const struct figure *figure)
{
    return str_ends(figure->unit, "/s") ? figure->value / figure->was : figure->was / figure->value;
}

bool figures_load(const char *path, struct figures *figures, struct error *err)
{
    const char *hint = "'clsetup bench --save FILE' writes one.";
    json_t *json = NULL;
    if (!record_load(path, &json, err))
        return FAIL(err, ERROR_INPUT, hint, "%s", err->message);
    if (json_integer_value(json_object_get(json, "format")) > FIGURES_FORMAT &&
        json_object_get(json, "results"))
        return FAIL(err, ERROR_INPUT, "Update clsetup.", "%s is from a newer clsetup", path);
    if (!record_decode(&figures_record, json, figures, err))
        return FAIL(err, ERROR_INPUT, hint, "%s is not a saved run: %s", path, err->message);
    return (figures->format && figures->device && figures->time && figures->results.count) ||
           FAIL(err, ERROR_INPUT, hint, "%s is not a saved run", path);
}

void figures_compare(const struct figures *figures, const struct figures *earlier)
{
    FOR_EACH (figure, figures->results)
        FOR_EACH (other, earlier->results)
            if (str_eq(figure->name, other->name) && str_eq(figure->unit, other->unit) &&
                other->value > 0)
                figure->was = other->value;
}
