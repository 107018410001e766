/* The kernel library asks for a launch value by calling a function that nothing defines. Each
 * function that leads to such a call gets the values as parameters, and hands them on. */
#include "pocl-launch-values.h"

#include "pocl-is-kernel.h"
#include "pocl-parameters.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

static std::vector<llvm::CallInst *> callsOf(llvm::Function *function)
{
    std::vector<llvm::CallInst *> calls;
    for (llvm::User *user : function->users())
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
            calls.push_back(call);
    return calls;
}

/* PTX cannot call a kernel, so its callers get a copy that is a plain function. */
static void divertCalls(llvm::Function *kernel)
{
    if (callsOf(kernel).empty())
        return;
    llvm::ValueToValueMapTy map;
    llvm::Function *copy = llvm::CloneFunction(kernel, map);
    copy->setName(kernel->getName() + "$called");
    copy->setMetadata("kernel_arg_access_qual", nullptr);
    copy->setMetadata("reqd_work_group_size", nullptr);
    copy->setLinkage(llvm::GlobalValue::InternalLinkage);
    copy->setCallingConv(llvm::CallingConv::C);
    copy->removeFnAttr(llvm::Attribute::OptimizeNone);
    copy->removeFnAttr(llvm::Attribute::NoInline);
    for (llvm::CallInst *call : callsOf(kernel)) {
        call->setCalledFunction(copy);
        call->setCallingConv(llvm::CallingConv::C);
    }
}

static llvm::AttributeList shifted(const llvm::CallInst &call)
{
    const llvm::AttributeList old = call.getAttributes();
    std::vector<llvm::AttributeSet> parameters(POCL_CUDA_LAUNCH_VALUES);
    for (unsigned i = 0; i < call.arg_size(); i++)
        parameters.push_back(old.getParamAttrs(i));
    return llvm::AttributeList::get(call.getContext(), old.getFnAttrs(), old.getRetAttrs(),
                                    parameters);
}

static void replace(llvm::CallInst *call, llvm::Value *value)
{
    call->replaceAllUsesWith(value);
    call->eraseFromParent();
}

static void handOn(llvm::CallInst *call, llvm::Function *callee)
{
    std::vector<llvm::Value *> arguments;
    for (unsigned i = 0; i < POCL_CUDA_LAUNCH_VALUES; i++)
        arguments.push_back(call->getFunction()->getArg(i));
    arguments.insert(arguments.end(), call->arg_begin(), call->arg_end());
    llvm::CallInst *made = llvm::IRBuilder<>(call).CreateCall(callee, arguments);
    made->setCallingConv(callee->getCallingConv());
    made->setAttributes(shifted(*call));
    replace(call, made);
}

/* The index need not be a constant: get_global_offset() takes any dimension. */
static void answer(llvm::CallInst *query)
{
    llvm::IRBuilder<> builder(query);
    llvm::Value *value = query->getFunction()->getArg(0);
    for (unsigned i = 1; i < POCL_CUDA_LAUNCH_VALUES; i++)
        value =
            builder.CreateSelect(builder.CreateICmpEQ(query->getArgOperand(0), builder.getInt32(i)),
                                 query->getFunction()->getArg(i), value);
    replace(query, value);
}

bool passLaunchValues(llvm::Module &module)
{
    llvm::SetVector<llvm::Function *> takers;
    for (llvm::Function &function : module)
        if (!function.isDeclaration() && pocl::isKernelToProcess(function))
            takers.insert(&function);
    for (llvm::Function *kernel : takers)
        divertCalls(kernel);

    llvm::Function *query = module.getFunction("__pocl_cuda_launch_value");
    if (query)
        for (llvm::CallInst *call : callsOf(query))
            takers.insert(call->getFunction());
    for (size_t i = 0; i < takers.size(); i++) {
        takers[i]->removeDeadConstantUsers();
        if (!pocl::isKernelToProcess(*takers[i]) && takers[i]->hasAddressTaken())
            return false;
        for (llvm::CallInst *call : callsOf(takers[i]))
            takers.insert(call->getFunction());
    }

    std::vector<llvm::Function *> made;
    for (llvm::Function *old : takers)
        made.push_back(withLeadingParameters(old, POCL_CUDA_LAUNCH_VALUES));
    for (size_t i = 0; i < takers.size(); i++) {
        for (llvm::CallInst *call : callsOf(takers[i]))
            handOn(call, made[i]);
        retire(takers[i], made[i]);
    }
    if (query)
        for (llvm::CallInst *call : callsOf(query))
            answer(call);
    return true;
}
