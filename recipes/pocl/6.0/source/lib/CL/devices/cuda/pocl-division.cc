/* Clang marks a division with the error that it may have. LLVM rounds each correctly all the same,
 * which takes the GPU several times as long. */
#include "pocl-division.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

static llvm::Value *quotient(llvm::IRBuilder<> &builder, const std::string &instruction,
                             llvm::Value *a, llvm::Value *b)
{
    if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(a->getType())) {
        llvm::Value *lanes = llvm::PoisonValue::get(a->getType());
        for (unsigned i = 0; i < vector->getNumElements(); i++) {
            llvm::Value *first = builder.CreateExtractElement(a, i);
            llvm::Value *lane =
                quotient(builder, instruction, first, builder.CreateExtractElement(b, i));
            lanes = builder.CreateInsertElement(lanes, lane, i);
        }
        return lanes;
    }
    auto *type = llvm::FunctionType::get(a->getType(), {a->getType(), a->getType()}, false);
    llvm::CallInst *call = builder.CreateCall(
        llvm::InlineAsm::get(type, instruction + ".f32 $0, $1, $2;", "=f,f,f", false), {a, b});
    call->setDoesNotAccessMemory();
    return call;
}

void divideQuickly(llvm::Module &module)
{
    for (llvm::Function &function : module) {
        const bool flushes =
            function.getDenormalMode(llvm::APFloat::IEEEsingle()) != llvm::DenormalMode::getIEEE();
        for (llvm::Instruction &division :
             llvm::make_early_inc_range(llvm::instructions(function))) {
            if (division.getOpcode() != llvm::Instruction::FDiv ||
                !division.getType()->getScalarType()->isFloatTy() ||
                (!division.hasApproxFunc() &&
                 llvm::cast<llvm::FPMathOperator>(division).getFPAccuracy() < 2))
                continue;
            const std::string instruction = division.hasApproxFunc() ? "div.approx" : "div.full";
            llvm::IRBuilder<> builder(&division);
            division.replaceAllUsesWith(quotient(builder, instruction + (flushes ? ".ftz" : ""),
                                                 division.getOperand(0), division.getOperand(1)));
            division.eraseFromParent();
        }
    }
}
