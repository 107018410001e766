#include "builtins/part.h"

#include "builtins/source.h"
#include "probe/kernel.h"

enum {
    GROUP = 32,
};

const struct record part_record =
    RECORD(struct part_result, FIELD(struct part_result, overloads),
           FIELD(struct part_result, points), FIELD(struct part_result, wrong));

bool part_run(const struct device *device, overload_list overloads, struct part_result *result,
              struct error *err)
{
    struct device asked = *device;
    opencl_ask_abilities(&asked);
    const struct batch batch = batch_make(overloads, &asked);
    const size_t group = device->max_group_size >= GROUP ? GROUP : 1;
    const size_t items = (batch.calls + group - 1) / group * group;
    struct kernel_source source = {.text = source_write(&batch, group), .name = "maths"};
    FOR_EACH (member, batch.members) {
        if (member->overload.row->traits & EXACT_DIVIDE)
            source.options = "-cl-fp32-correctly-rounded-divide-sqrt";
        result->overloads++;
        result->points += (long)member->points.calls * overload_result(&member->overload).width;
    }
    const struct launch launch = {.global = {items, 1}, .local = {group, 1}};
    struct kernel *kernel = NULL;
    struct buffer *out = NULL;
    const char *printed = NULL;
    if (!kernel_build(device, &source, &kernel, err) ||
        !kernel_add_bytes(kernel, batch.in, batch.in_size, NULL, err) ||
        !kernel_add_bytes(kernel, batch.out, batch.out_size, &out, err) ||
        !kernel_add_bytes(kernel, arena_alloc(items * ROOM_BYTES), items * ROOM_BYTES, NULL, err) ||
        !kernel_run_printing(kernel, &launch, &printed, err) ||
        !kernel_read(kernel, out, batch.out, err))
        return false;
    result->wrong = batch_judge(&batch, printed);
    return true;
}
