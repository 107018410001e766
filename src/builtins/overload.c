#include "builtins/overload.h"

#include <ctype.h>
#include <string.h>

/* A row has its plainest width, and one more that moves on with `turn`: so each function meets
 * several widths, and each width meets every kind of function. */
static unsigned widths_of(const struct builtin *row, bool all, size_t turn)
{
    static const int order[] = {1, 3, 2, 4, 8, 16};
    const unsigned allowed = row->widths ?: SCALAR | VECTORS;
    if (row->traits & EACH_WIDTH)
        return allowed;
    int widths[COUNT(order)] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT(order); i++)
        if (allowed >> order[i] & 1)
            widths[count++] = order[i];
    return 1U << widths[0] | (all && count > 1 ? 1U << widths[1 + turn % (count - 1)] : 0);
}

static void add_variants(overload_list *list, struct overload overload, bool all, size_t turn)
{
    const unsigned traits = overload.row->traits;
    const unsigned spaces = traits & EACH_SPACE ?: IN_PRIVATE;
    for (int rounding = 0; rounding < (traits & EACH_ROUNDING ? ROUND_COUNT : 1); rounding++) {
        overload.rounding = rounding;
        for (overload.space = IN_GLOBAL; overload.space <= IN_PRIVATE; overload.space *= 2) {
            if (!(spaces & overload.space))
                continue;
            const unsigned widths = widths_of(overload.row, all, turn++);
            for (overload.width = 1; overload.width <= WIDEST; overload.width++)
                if (widths >> overload.width & 1)
                    PUSH(*list, overload);
        }
    }
}

static void add_row(overload_list *list, const struct builtin *row, bool all, size_t turn)
{
    const unsigned chosen = all ? row->types : row->types & row->quick;
    for (size_t type = 0; type < TYPE_COUNT; type++) {
        const unsigned results = (all ? row->results : row->quick_results) ?: 1U << type;
        for (size_t other = 0; other < TYPE_COUNT; other++)
            if (chosen >> type & results >> other & 1)
                add_variants(
                    list,
                    (struct overload){.row = row, .type = &types[type], .other = &types[other]},
                    all, turn + type + other);
    }
}

overload_list overloads_list(bool all)
{
    static const struct builtin *const tables[] = {maths_rows,  vector_rows, integer_rows,
                                                   atomic_rows, memory_rows, printf_rows};
    overload_list list = {0};
    for (size_t i = 0; i < COUNT(tables); i++)
        for (size_t row = 0; tables[i][row].name; row++)
            add_row(&list, &tables[i][row], all, row);
    return list;
}

static const char *space_name(const struct overload *overload)
{
    if (overload->space == IN_PRIVATE)
        return "private";
    return overload->space == IN_LOCAL ? "local" : "global";
}

bool overload_is_listed(const struct overload *overload, const struct device *device)
{
    const unsigned traits = overload->row->traits;
    const unsigned used = 1U << overload->type->id | 1U << overload->other->id;
    if ((used & DOUBLE && !strv_has(device->extensions, "cl_khr_fp64")) ||
        (used & HALF && !strv_has(device->extensions, "cl_khr_fp16")) ||
        (traits & EXACT_DIVIDE && !device->exact_divide))
        return false;
    if (!(traits & (BASE_ATOM | EXTENDED_ATOM)))
        return true;
    const char *size = used & (LONG | ULONG) ? "int64" : str_fmt("%s_int32", space_name(overload));
    return strv_has(device->extensions, str_fmt("cl_khr_%s_%s_atomics", size,
                                                traits & BASE_ATOM ? "base" : "extended"));
}

static const struct type *type_of(const struct overload *overload, char letter)
{
    const struct type *type = overload->type;
    switch (toupper(letter)) {
    case 'U':
        return type_integer(type->bits, false);
    case 'S':
        return type_integer(type->bits, true);
    case 'B':
        return type_integer(overload->width == 1 ? 32 : type->bits, true);
    case 'W':
        return type_integer(2 * type->bits, type->is_signed);
    case 'I':
        return &types[TYPE_INT];
    case 'H':
        return &types[TYPE_STORED_HALF];
    case 'O':
        return overload->other;
    default:
        return type;
    }
}

static struct operand operand_of(const struct overload *overload, char letter)
{
    return (struct operand){type_of(overload, letter), isupper(letter) ? overload->width : 1};
}

int overload_arguments(const struct overload *overload)
{
    return (int)strlen(overload->row->signature) - 1;
}

struct operand overload_argument(const struct overload *overload, int number)
{
    return operand_of(overload, overload->row->signature[1 + number]);
}

struct operand overload_result(const struct overload *overload)
{
    return operand_of(overload, overload->row->signature[0]);
}

float overload_ulps(const struct overload *overload)
{
    if (!overload->type->digits)
        return 0;
    const size_t column = overload->type->id - TYPE_FLOAT;
    return overload->row->ulps[column] +
           overload->row->ulps_per_lane[column] * (float)overload->width;
}

static const char *with_width(const char *name, int width)
{
    return width == 1 ? name : str_fmt("%s%d", name, width);
}

const char *operand_declared(struct operand operand)
{
    return with_width(operand.type->id == TYPE_STORED_HALF ? "ushort" : operand.type->name,
                      operand.width);
}

size_t operand_size(struct operand operand)
{
    return (size_t)(operand.width == 3 ? 4 : operand.width) * operand.type->bits / 8;
}

static const char *meaning_of(const struct overload *overload, char letter)
{
    static const char *const modes[ROUND_COUNT] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
    switch (letter) {
    case '@':
        return overload_expand(overload, overload->row->name);
    case '#':
        return str_fmt("%d", overload->width);
    case 'N':
        return with_width("", overload->width);
    case 'M':
        return modes[overload->rounding];
    case 'A':
        return space_name(overload);
    case 'R':
        return operand_declared(overload_result(overload));
    default:
        return operand_declared(operand_of(overload, letter));
    }
}

const char *overload_expand(const struct overload *overload, const char *text)
{
    const char *mark = strchr(text, '$');
    if (!mark)
        return text;
    return str_fmt("%.*s%s%s", (int)(mark - text), text, meaning_of(overload, mark[1]),
                   overload_expand(overload, mark + 2));
}

const char *overload_title(const struct overload *overload)
{
    const struct builtin *row = overload->row;
    if (row->printed)
        return str_fmt("printf(\"%s\", %s)", row->part, row->code);
    strv arguments = {0};
    for (int i = 0; i < overload_arguments(overload); i++) {
        const struct operand argument = overload_argument(overload, i);
        PUSH(arguments, with_width(argument.type->name, argument.width));
    }
    return str_fmt("%s(%s)%s%s", overload_expand(overload, row->name), strv_join(arguments, ", "),
                   row->part ? str_fmt("'s %s", row->part) : "",
                   row->traits & EACH_SPACE ? str_fmt(" in %s memory", space_name(overload)) : "");
}
