#include "builtins/batch.h"

#include "base/text.h"

#include <endian.h>
#include <string.h>

enum {
    ALIGNMENT = 128, /* that of the largest type */
};

static size_t reserve(size_t *size, struct operand operand, size_t calls)
{
    const size_t start = *size;
    *size += (operand_size(operand) * calls + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return start;
}

static size_t place_of(struct operand operand, size_t call, int lane)
{
    return call * operand_size(operand) + (size_t)lane * operand.type->bits / 8;
}

static void put(unsigned char *values, struct operand operand, size_t call, int lane, uint64_t bits)
{
    bits = htole64(bits);
    memcpy(values + place_of(operand, call, lane), &bits, operand.type->bits / 8);
}

static real get(const unsigned char *values, struct operand operand, size_t call, int lane)
{
    uint64_t bits = 0;
    memcpy(&bits, values + place_of(operand, call, lane), operand.type->bits / 8);
    return number_from_bits(operand.type, le64toh(bits));
}

static void fill(const struct batch *batch, struct member *member, const struct device *device)
{
    const struct overload *overload = &member->overload;
    const struct points *points = &member->points;
    for (int i = 0; i < overload_arguments(overload); i++) {
        const struct operand operand = overload_argument(overload, i);
        for (size_t call = 0; call < points->calls; call++)
            for (int lane = 0; lane < operand.width; lane++)
                put(batch->in + member->arguments[i], operand, call, lane,
                    number_bits(operand.type, points->arguments[i][call * overload->width + lane]));
    }
    const struct operand result = overload_result(overload);
    struct answer *answer = arena_alloc(points->calls * result.width * sizeof(*answer));
    member->answers = answer;
    for (size_t call = 0; call < points->calls; call++)
        for (int lane = 0; lane < result.width; lane++, answer++) {
            *answer = judge_expect(overload, device, points, call, lane);
            put(batch->out + member->result, result, call, lane,
                ~number_bits(result.type, answer->right));
        }
}

struct batch batch_make(overload_list overloads, const struct device *device)
{
    /* A buffer cannot be empty. */
    struct batch batch = {.calls = 1, .in_size = ALIGNMENT, .out_size = ALIGNMENT};
    FOR_EACH (overload, overloads) {
        if (!overload_is_listed(overload, device))
            continue;
        struct member member = {.overload = *overload, .points = points_make(overload)};
        const size_t calls = member.points.calls;
        for (int i = 0; i < overload_arguments(overload); i++)
            member.arguments[i] = reserve(&batch.in_size, overload_argument(overload, i), calls);
        member.result = reserve(&batch.out_size, overload_result(overload), calls);
        batch.calls = calls > batch.calls ? calls : batch.calls;
        PUSH(batch.members, member);
    }
    batch.in = arena_alloc(batch.in_size);
    batch.out = arena_alloc(batch.out_size);
    FOR_EACH (member, batch.members)
        fill(&batch, member, device);
    return batch;
}

static const char *judge_values(const struct batch *batch, const struct member *member)
{
    const struct overload *overload = &member->overload;
    const struct operand operand = overload_result(overload);
    const struct answer *answer = member->answers;
    const char *first = NULL;
    size_t wrong = 0;
    for (size_t call = 0; call < member->points.calls; call++)
        for (int lane = 0; lane < operand.width; lane++, answer++) {
            const real result = get(batch->out + member->result, operand, call, lane);
            if (!judge_accepts(overload, answer, result) && !wrong++)
                first = judge_explain(overload, &member->points, call, lane, answer, result);
        }
    if (!wrong)
        return NULL;
    return str_fmt("%s (wrong at %zu of %zu points)", first, wrong,
                   member->points.calls * operand.width);
}

const char *batch_line(size_t number, const char *inside)
{
    return str_fmt("%zu: [%s]", number, inside);
}

static const char *judge_printed(size_t number, const char *right, strv lines)
{
    if (strv_has(lines, batch_line(number, right)))
        return NULL;
    const char *start = str_fmt("%zu: ", number);
    const char *printed = "nothing";
    FOR_EACH (line, lines)
        if (str_starts(*line, start))
            printed = text_printable(*line + strlen(start));
    return str_fmt("prints %.200s where [%s] is right", printed, right);
}

strv batch_judge(const struct batch *batch, const char *printed)
{
    const strv lines = str_split(printed, "\n");
    strv wrong = {0};
    for (size_t i = 0; i < batch->members.count; i++) {
        const struct member *member = &batch->members.items[i];
        const char *right = member->overload.row->printed;
        const char *fault = right ? judge_printed(i, right, lines) : judge_values(batch, member);
        if (fault)
            PUSH(wrong, str_fmt("%s %s", overload_title(&member->overload), fault));
    }
    return wrong;
}
