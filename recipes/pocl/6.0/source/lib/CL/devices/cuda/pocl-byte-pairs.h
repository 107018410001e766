/* LLVM 18 to 20 cannot pass or return a vector of two bytes. */
#pragma once

namespace llvm
{
class Module;
}

/* Leaves none in any function's type. To be called before the last optimisation, from which on no
 * kernel may be replaced, and after it, as it can turn a pointer argument into a value. */
void passNoBytePairs(llvm::Module &module);
