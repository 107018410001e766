/* clGetKernelSubGroupInfo's answers, for a device whose sub-groups are runs of `width` linear ids.
 * The kernel's groups hold up to `most_items`. */
#pragma once

#include <CL/cl.h>
#include <string.h>

static inline cl_int pocl_fixed_sub_group_info(size_t width, size_t most_items,
                                               cl_kernel_sub_group_info name, size_t input_size,
                                               const void *input, size_t size, void *value,
                                               size_t *size_ret)
{
    const size_t *given = input;
    const size_t count = input ? input_size / sizeof(size_t) : 0;
    size_t answer[3] = {0};
    size_t answer_size = sizeof(size_t);
    if (name != CL_KERNEL_MAX_NUM_SUB_GROUPS && (count < 1 || count > 3))
        return CL_INVALID_VALUE;
    switch (name) {
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        answer[0] = (most_items + width - 1) / width;
        break;
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        answer[0] = width;
        break;
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        answer[0] = 1;
        for (size_t i = 0; i < count; i++)
            answer[0] *= given[i];
        answer[0] = (answer[0] + width - 1) / width;
        break;
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        if (given[0] > 0 && given[0] <= most_items / width) {
            answer[0] = given[0] * width;
            answer[1] = answer[2] = 1;
        }
        /* The room for the answer tells how many dimensions are wanted. */
        answer_size = size >= answer_size && size < sizeof(answer) ? size : sizeof(answer);
        break;
    default:
        return CL_INVALID_VALUE;
    }
    if (value && size < answer_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, answer_size);
    if (size_ret)
        *size_ret = answer_size;
    return CL_SUCCESS;
}
