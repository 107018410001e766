#pragma once

namespace llvm
{
class Module;
}

/* Clang takes any instruction of PTX for a barrier, which keeps loops from being unrolled. This
 * frees those that the kernel library uses, and that concern only one work-item. */
void freeOwnInstructions(llvm::Module &module);
