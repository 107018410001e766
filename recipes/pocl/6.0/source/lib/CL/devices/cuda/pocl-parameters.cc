#include "pocl-parameters.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

llvm::Function *withLeadingParameters(llvm::Function *old, unsigned count)
{
    std::vector<llvm::Type *> types(count, llvm::Type::getInt64Ty(old->getContext()));
    for (const llvm::Argument &argument : old->args())
        types.push_back(argument.getType());
    llvm::Function *made = llvm::Function::Create(
        llvm::FunctionType::get(old->getReturnType(), types, old->isVarArg()), old->getLinkage(),
        "", old->getParent());
    made->takeName(old);
    llvm::ValueToValueMapTy map;
    for (const llvm::Argument &argument : old->args())
        map[&argument] = made->getArg(count + argument.getArgNo());
    llvm::SmallVector<llvm::ReturnInst *, 1> returns;
    llvm::CloneFunctionInto(made, old, map, llvm::CloneFunctionChangeType::GlobalChanges, returns);
    old->deleteBody();
    return made;
}

void retire(llvm::Function *old, llvm::Function *made)
{
    /* Annotations may still name a kernel. */
    old->replaceAllUsesWith(llvm::ConstantExpr::getBitCast(made, old->getType()));
    old->eraseFromParent();
}
