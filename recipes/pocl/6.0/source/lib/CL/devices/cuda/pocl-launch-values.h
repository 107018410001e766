/* A launch's global offset and its number of dimensions, which CUDA has no registers for. Each
 * kernel takes them as its first parameters, of 64 bits each: the offsets of x, y and z, then the
 * number. A grid with too many groups in y or z is launched in parts, so four more follow: the
 * part's first group in y and z, and the whole grid's numbers of groups there. */
#pragma once

enum {
    POCL_CUDA_LAUNCH_VALUES = 8,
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
