/* From PoCL's LLVMUtils.h, so that these files compile without PoCL's tree. */
#pragma once

namespace llvm
{
class Function;
}

namespace pocl
{
bool isKernelToProcess(const llvm::Function &function);
} // namespace pocl
