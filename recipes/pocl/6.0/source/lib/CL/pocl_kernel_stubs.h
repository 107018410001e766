/* From version 21 on, Clang makes each kernel a stub that calls a plain function with its body. */
#pragma once

namespace llvm
{
class Module;
}

/* Moves each body back into its kernel, where PoCL's passes expect it. For a module whose parts are
 * all linked. False if LLVM refuses. */
bool mergeKernelStubs(llvm::Module &module);
