#include "pocl-byte-pairs.h"

#include "pocl-is-kernel.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

static bool isBytePair(llvm::Type *type)
{
    return type == llvm::FixedVectorType::get(llvm::Type::getInt8Ty(type->getContext()), 2);
}

static bool holdsBytePair(llvm::Type *type)
{
    return isBytePair(type) ||
           (!type->isPointerTy() && llvm::any_of(type->subtypes(), holdsBytePair));
}

/* A cast would go through memory. */
static llvm::Value *bytesOf(llvm::IRBuilder<> &builder, llvm::Value *word)
{
    llvm::Value *low = builder.CreateTrunc(word, builder.getInt8Ty());
    llvm::Value *high = builder.CreateTrunc(builder.CreateLShr(word, 8), builder.getInt8Ty());
    return builder.CreateInsertElement(builder.CreateVectorSplat(2, low), high, 1);
}

/* A copy takes the kernel's name. It has a short, of the same size, for each pair. */
static void takeShorts(llvm::Function &kernel)
{
    llvm::IRBuilder<> builder(kernel.getContext());
    std::vector<llvm::Type *> types;
    for (llvm::Type *type : kernel.getFunctionType()->params())
        types.push_back(isBytePair(type) ? builder.getInt16Ty() : type);
    llvm::Function *made =
        llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), types, false),
                               kernel.getLinkage(), "", kernel.getParent());
    made->takeName(&kernel);

    llvm::ValueToValueMapTy map;
    builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", made));
    for (const llvm::Argument &argument : kernel.args()) {
        llvm::Value *value = made->getArg(argument.getArgNo());
        map[&argument] = isBytePair(argument.getType()) ? bytesOf(builder, value) : value;
    }
    llvm::SmallVector<llvm::ReturnInst *, 1> returns;
    llvm::CloneFunctionInto(made, &kernel, map, llvm::CloneFunctionChangeType::GlobalChanges,
                            returns);
    llvm::BasicBlock *body = made->front().getNextNode();
    builder.CreateBr(body);
    llvm::MergeBlockIntoPredecessor(body);
    /* Annotations name it. */
    kernel.replaceAllUsesWith(llvm::ConstantExpr::getBitCast(made, kernel.getType()));
}

static void inlineEverywhere(llvm::Function &function)
{
    llvm::InlineFunctionInfo info;
    for (llvm::User *user : llvm::to_vector<4>(function.users()))
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
            llvm::InlineFunction(*call, info);
}

void passNoBytePairs(llvm::Module &module)
{
    for (llvm::Function &function : llvm::make_early_inc_range(module)) {
        if (function.isDeclaration() || !holdsBytePair(function.getFunctionType()))
            continue;
        if (pocl::isKernelToProcess(function))
            takeShorts(function);
        else
            inlineEverywhere(function);
        if (function.use_empty())
            function.eraseFromParent();
    }
}
