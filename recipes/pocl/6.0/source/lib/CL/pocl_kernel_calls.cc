#include "pocl_kernel_calls.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

void matchKernelCalls(llvm::Module &module)
{
    for (llvm::Function &function : module) {
        if (function.getCallingConv() != llvm::CallingConv::PTX_Kernel)
            continue;
        for (llvm::User *user : function.users())
            if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
                call->setCallingConv(llvm::CallingConv::PTX_Kernel);
    }
}
