/* CUDA has one texture for each pair of an image and a sampler, so a kernel cannot be given the two
 * apart. It gets further parameters of 64 bits, before its own: one for each fact that it asks of
 * an image, such as "width" or "texture". Its PTX lists them in order, in comments:
 *
 *     // image-fact KERNEL FACT IMAGE SAMPLER
 *
 * IMAGE is the number of an argument, which is also that argument's value. SAMPLER is a sampler's
 * value, or for a sampler that is an argument, -1 less its number. */
#pragma once

#define POCL_CUDA_FACT_LINE "\n// image-fact "

/* The parts of a sampler's value, as in OpenCL C. */
enum {
    POCL_CUDA_NORMALISED = 0x01,
    POCL_CUDA_ADDRESSING = 0x0E,
    POCL_CUDA_LINEAR = 0x20,
    POCL_CUDA_SAMPLER_BITS = 0x2F,
};

#ifdef __cplusplus
#include <string>

namespace llvm
{
class Module;
}

/* Adds those parameters, and gives the comments. */
std::string passImageFacts(llvm::Module &module);
#endif
