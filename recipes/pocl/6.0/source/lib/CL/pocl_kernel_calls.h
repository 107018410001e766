/* Clang 20 gives a kernel PTX's calling convention, and leaves SPIR's on a call of it. Its
 * optimiser takes such a call for undefined behaviour, and drops the calling kernel's code. */
#pragma once

namespace llvm
{
class PassBuilder;
}

/* Adds a first pass, which gives each call of a kernel that kernel's convention. */
void matchKernelCalls(llvm::PassBuilder &builder);
