/* LLVM 19 and 20 remember a function's annotations, such as "kernel", by the addresses of it and
 * its module. They forget them only on writing a module at that address. */
#pragma once

#include <memory>

namespace llvm
{
class Module;
class TargetMachine;
} // namespace llvm

/* A copy of which nothing is remembered. Its kernels must not be replaced once it is optimised. */
std::unique_ptr<llvm::Module> unrememberedCopy(const llvm::Module &module,
                                               llvm::TargetMachine &machine);
