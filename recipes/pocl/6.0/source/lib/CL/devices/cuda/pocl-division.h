#pragma once

namespace llvm
{
class Module;
}

/* After the last optimisation: divides floats no more exactly than the build's options ask. */
void divideQuickly(llvm::Module &module);
