/* Keeps LLVM and libdevice to the arithmetic that the program asked for. */
#pragma once

namespace llvm
{
class Module;
}

/* Once libdevice is linked, and before the module is optimised. */

/* Whether all kernels were compiled with -cl-denorms-are-zero. If so, all code flushes them. */
bool chooseDenormals(llvm::Module &module);
void keepTiesToEven(llvm::Module &module);

/* After the last optimisation. */
void wrapRotations(llvm::Module &module);
void castHalvesAsIntegers(llvm::Module &module);
