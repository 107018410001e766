/* Clang 20 gives a kernel PTX's calling convention, and leaves SPIR's on a call of it. The
 * optimiser takes such a call for undefined behaviour, and drops the calling kernel's code. */
#pragma once

namespace llvm
{
class Module;
}

/* Gives each call of a kernel that kernel's convention. */
void matchKernelCalls(llvm::Module &module);
