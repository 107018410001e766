/* OpenCL's printf, on top of the driver's vprintf. */
#pragma once

namespace llvm
{
class Module;
}

/* Replaces every call of printf. */
void lowerPrintf(llvm::Module &module);
