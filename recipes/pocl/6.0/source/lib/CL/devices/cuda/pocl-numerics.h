/* Keeps LLVM and libdevice to the arithmetic that the program asked for. */
#pragma once

#include <string>

namespace llvm
{
class Module;
class StringRef;
} // namespace llvm

/* Once libdevice is linked, and before the module is optimised. */

/* Whether all kernels were compiled with -cl-denorms-are-zero. If so, all code flushes them. */
bool chooseDenormals(llvm::Module &module);
void keepTiesToEven(llvm::Module &module);

/* After the last optimisation. */
void wrapRotations(llvm::Module &module);
void castHalvesAsIntegers(llvm::Module &module);
void extendComparisonsByLane(llvm::Module &module);
void keepNullPointers(llvm::Module &module);

std::string storeLowBits(llvm::StringRef ptx);
