/* LLVM's usual passes, as they suit NVIDIA's GPUs. */
#pragma once

namespace llvm
{
class Module;
class TargetMachine;
} // namespace llvm

/* For a whole program, before it meets the kernel library. It drops what no kernel uses. */
void simplifyForGpu(llvm::Module &module, llvm::TargetMachine *machine);
/* Once nothing is left to link. */
void optimiseForGpu(llvm::Module &module, llvm::TargetMachine *machine);
