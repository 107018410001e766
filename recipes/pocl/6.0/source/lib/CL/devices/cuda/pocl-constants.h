/* A kernel's constant arguments stay in their buffers, so they are addresses of global memory. A
 * program's own constants are in the GPU's constant bank. One pointer can lead to either. */
#pragma once

namespace llvm
{
class Module;
}

/* Has each read through such a pointer go to the right memory. It takes the arguments as 64-bit
 * numbers, and comes after the optimiser, which shows where most pointers lead. */
void readConstantsInPlace(llvm::Module &module);
