#include "pocl_kernel_stubs.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

bool mergeKernelStubs(llvm::Module &module)
{
    for (llvm::Function &body : llvm::make_early_inc_range(module)) {
        llvm::StringRef kernelName = body.getName();
        if (!kernelName.consume_front("__clang_ocl_kern_imp_") || body.isDeclaration())
            continue;
        for (llvm::User *user : llvm::make_early_inc_range(body.users())) {
            auto *call = llvm::dyn_cast<llvm::CallInst>(user);
            llvm::InlineFunctionInfo info;
            if (call && call->getFunction()->getName() == kernelName &&
                !llvm::InlineFunction(*call, info).isSuccess())
                return false;
        }
        /* Another kernel may call it. It must not pass for a kernel then. */
        for (const char *name : {"kernel_arg_access_qual", "reqd_work_group_size"})
            body.setMetadata(name, nullptr);
        if (body.use_empty())
            body.eraseFromParent();
    }
    return true;
}
