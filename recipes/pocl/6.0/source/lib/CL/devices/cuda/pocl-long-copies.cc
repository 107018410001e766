#include "pocl-long-copies.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

static const uint64_t PIECE_BYTES = 64;

/* 0 if it is not known, or the two ends may overlap. */
static uint64_t lengthOf(const llvm::Instruction &instruction)
{
    if (!llvm::isa<llvm::MemSetInst, llvm::MemCpyInst>(instruction))
        return 0;
    const auto *length = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(2));
    return length ? length->getZExtValue() : 0;
}

static void addPiece(llvm::IRBuilder<> &builder, const llvm::MemIntrinsic &whole,
                     llvm::Value *offset, uint64_t length)
{
    const auto further = [&](llvm::Value *start) {
        return builder.CreateInBoundsGEP(builder.getInt8Ty(), start, offset);
    };
    const auto aligned = [](llvm::MaybeAlign start) {
        return llvm::commonAlignment(start.valueOrOne(), PIECE_BYTES);
    };
    llvm::Value *to = further(whole.getRawDest());
    if (const auto *copy = llvm::dyn_cast<llvm::MemCpyInst>(&whole))
        builder.CreateMemCpy(to, aligned(copy->getDestAlign()), further(copy->getRawSource()),
                             aligned(copy->getSourceAlign()), length, whole.isVolatile());
    else
        builder.CreateMemSet(to, whole.getArgOperand(1), length, aligned(whole.getDestAlign()),
                             whole.isVolatile());
}

static void splitCopy(llvm::MemIntrinsic *whole)
{
    const uint64_t rest = lengthOf(*whole) % PIECE_BYTES;
    llvm::BasicBlock *before = whole->getParent();
    llvm::BasicBlock *after = before->splitBasicBlock(whole);
    llvm::BasicBlock *loop =
        llvm::BasicBlock::Create(whole->getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, loop);

    llvm::IRBuilder<> builder(loop);
    llvm::Value *end = builder.getInt64(lengthOf(*whole) - rest);
    llvm::PHINode *offset = builder.CreatePHI(builder.getInt64Ty(), 2);
    addPiece(builder, *whole, offset, PIECE_BYTES);
    llvm::Value *next = builder.CreateAdd(offset, builder.getInt64(PIECE_BYTES));
    offset->addIncoming(builder.getInt64(0), before);
    offset->addIncoming(next, loop);
    builder.CreateCondBr(builder.CreateICmpEQ(next, end), after, loop);

    builder.SetInsertPoint(whole);
    addPiece(builder, *whole, end, rest);
    whole->eraseFromParent();
}

void splitLongCopies(llvm::Module &module)
{
    std::vector<llvm::MemIntrinsic *> copies;
    for (llvm::Function &function : module)
        for (llvm::Instruction &instruction : llvm::instructions(function))
            if (lengthOf(instruction) >= 2 * PIECE_BYTES)
                copies.push_back(llvm::cast<llvm::MemIntrinsic>(&instruction));
    llvm::for_each(copies, splitCopy);
}
