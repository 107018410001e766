/* Reads the lists that pocl-image-facts.h describes. */
#pragma once

#include <stdbool.h>

struct pocl_cuda_fact {
    char *kernel;
    char name[16];
    int image, sampler;
};

struct pocl_cuda_facts {
    struct pocl_cuda_fact *first;
    unsigned count;
};

bool pocl_cuda_read_facts(const char *ptx, struct pocl_cuda_facts *facts);
void pocl_cuda_free_facts(struct pocl_cuda_facts facts);
/* That kernel's part of them. */
struct pocl_cuda_facts pocl_cuda_facts_of(struct pocl_cuda_facts facts, const char *kernel);
