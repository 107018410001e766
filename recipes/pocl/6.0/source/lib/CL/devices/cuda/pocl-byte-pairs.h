/* LLVM 18 to 20 cannot pass or return a vector of two bytes. */
#pragma once

namespace llvm
{
class Module;
}

/* Leaves none in any function's type. To be called after the last optimisation. */
void passNoBytePairs(llvm::Module &module);
