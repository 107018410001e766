/* A launch's global offset and its number of dimensions, which CUDA has no registers for. Each
 * kernel takes them as its first parameters, of 64 bits each: the offsets of x, y and z, then the
 * number. */
#pragma once

enum {
    POCL_CUDA_LAUNCH_VALUES = 4,
};

#ifdef __cplusplus
namespace llvm
{
class Module;
}

/* Adds those parameters. False for a module that takes the address of a function that needs them,
 * which OpenCL C does not allow. */
bool passLaunchValues(llvm::Module &module);
#endif
