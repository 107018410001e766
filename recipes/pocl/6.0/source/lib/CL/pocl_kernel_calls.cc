#include "pocl_kernel_calls.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace
{
struct KernelCalls : llvm::PassInfoMixin<KernelCalls> {
    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &)
    {
        for (llvm::Function &function : module) {
            if (function.getCallingConv() != llvm::CallingConv::PTX_Kernel)
                continue;
            for (llvm::User *user : function.users())
                if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
                    call->setCallingConv(llvm::CallingConv::PTX_Kernel);
        }
        return llvm::PreservedAnalyses::none();
    }
};
} // namespace

void matchKernelCalls(llvm::PassBuilder &builder)
{
    builder.registerPipelineStartEPCallback(
        [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
            passes.addPass(KernelCalls());
        });
}
