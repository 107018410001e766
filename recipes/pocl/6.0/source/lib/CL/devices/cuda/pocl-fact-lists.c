#include "pocl-fact-lists.h"

#include "pocl-image-facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pocl_cuda_read_facts(const char *ptx, struct pocl_cuda_facts *facts)
{
    *facts = (struct pocl_cuda_facts){0};
    const char *const lines = strstr(ptx, POCL_CUDA_FACT_LINE);
    size_t count = 0;
    for (const char *line = lines; line; line = strstr(line + 1, POCL_CUDA_FACT_LINE))
        count++;
    if (count && !(facts->first = calloc(count, sizeof(*facts->first))))
        return false;
    for (const char *line = lines; line; line = strstr(line + 1, POCL_CUDA_FACT_LINE)) {
        struct pocl_cuda_fact *fact = &facts->first[facts->count++];
        /* NOLINTNEXTLINE(cert-err34-c): the numbers are the compiler's own */
        if (sscanf(line, POCL_CUDA_FACT_LINE "%ms %15s %d %d", &fact->kernel, fact->name,
                   &fact->image, &fact->sampler) != 4)
            return false;
    }
    return true;
}

void pocl_cuda_free_facts(struct pocl_cuda_facts facts)
{
    for (unsigned i = 0; i < facts.count; i++)
        free(facts.first[i].kernel);
    free(facts.first);
}

struct pocl_cuda_facts pocl_cuda_facts_of(struct pocl_cuda_facts facts, const char *kernel)
{
    struct pocl_cuda_facts own = {0};
    for (unsigned i = 0; i < facts.count; i++)
        if (strcmp(facts.first[i].kernel, kernel) == 0 && !own.count++)
            own.first = &facts.first[i];
    return own;
}
