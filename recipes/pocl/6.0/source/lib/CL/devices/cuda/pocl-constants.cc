#include "pocl-constants.h"

#include "pocl-is-kernel.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

static const unsigned AS_GENERIC = 0;
static const unsigned AS_GLOBAL = 1;
static const unsigned AS_CONSTANT = 4;

static bool isInBank(const llvm::Value *root)
{
    return llvm::isa<llvm::GlobalVariable>(root);
}

static bool isBufferArgument(const llvm::Value *root)
{
    const auto *cast = llvm::dyn_cast<llvm::IntToPtrInst>(root);
    return cast && llvm::isa<llvm::Argument>(cast->getOperand(0)) &&
           pocl::isKernelToProcess(*cast->getFunction());
}

static llvm::Type *typeIn(unsigned space, const llvm::Value *pointer)
{
#if LLVM_VERSION_MAJOR < 17
    return llvm::PointerType::getWithSamePointeeType(
        llvm::cast<llvm::PointerType>(pointer->getType()), space);
#else
    return llvm::PointerType::get(pointer->getContext(), space);
#endif
}

/* It keeps the steps from the pointer's base, so that neighbouring reads can still be merged. */
static llvm::Value *movedTo(unsigned space, llvm::IRBuilder<> &builder, llvm::Value *pointer)
{
    if (auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer))
        return builder.CreateGEP(step->getSourceElementType(),
                                 movedTo(space, builder, step->getPointerOperand()),
                                 std::vector<llvm::Value *>(step->idx_begin(), step->idx_end()));
    if (auto *cast = llvm::dyn_cast<llvm::BitCastInst>(pointer))
        return builder.CreateBitCast(movedTo(space, builder, cast->getOperand(0)),
                                     typeIn(space, pointer));
    return builder.CreateIntToPtr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()),
                                  typeIn(space, pointer));
}

/* What to read in place of `pointer`; null if it is right as it is. */
static llvm::Value *placeOf(llvm::IRBuilder<> &builder, llvm::Value *pointer)
{
    llvm::SmallVector<const llvm::Value *> roots;
    llvm::getUnderlyingObjects(pointer, roots, nullptr, 0);
    if (llvm::all_of(roots, isInBank))
        return nullptr;
    if (llvm::all_of(roots, isBufferArgument))
        return movedTo(AS_GLOBAL, builder, pointer);
    /* The bank's addresses have 32 bits, and no buffer lies so low. */
    llvm::Value *inBank = builder.CreateICmpULE(
        builder.CreatePtrToInt(pointer, builder.getInt64Ty()), builder.getInt64(UINT32_MAX));
    llvm::Value *bank = builder.CreateAddrSpaceCast(pointer, typeIn(AS_GENERIC, pointer));
    return builder.CreateSelect(inBank, bank, movedTo(AS_GENERIC, builder, pointer));
}

static llvm::Value *constantReadBy(llvm::Instruction &instruction)
{
    llvm::Value *pointer = nullptr;
    if (llvm::isa<llvm::LoadInst, llvm::AddrSpaceCastInst>(instruction))
        pointer = instruction.getOperand(0);
    else if (auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
        pointer = copy->getRawSource();
    const bool isConstant = pointer && pointer->getType()->isPointerTy() &&
                            pointer->getType()->getPointerAddressSpace() == AS_CONSTANT;
    return isConstant ? pointer : nullptr;
}

static void redirect(llvm::Instruction *reader)
{
    llvm::IRBuilder<> builder(reader);
    llvm::Value *place = placeOf(builder, constantReadBy(*reader));
    if (!place)
        return;
    if (llvm::isa<llvm::LoadInst>(reader)) {
        reader->setOperand(0, place);
        reader->setMetadata(llvm::LLVMContext::MD_invariant_load,
                            llvm::MDNode::get(reader->getContext(), {}));
        return;
    }
    if (auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(reader))
        builder.CreateMemCpy(copy->getRawDest(), copy->getDestAlign(), place,
                             copy->getSourceAlign(), copy->getLength());
    else
        reader->replaceAllUsesWith(
            builder.CreatePointerBitCastOrAddrSpaceCast(place, reader->getType()));
    reader->eraseFromParent();
}

void readConstantsInPlace(llvm::Module &module)
{
    std::vector<llvm::Instruction *> readers;
    for (llvm::Function &function : module)
        for (llvm::Instruction &instruction : llvm::instructions(function))
            if (constantReadBy(instruction))
                readers.push_back(&instruction);
    llvm::for_each(readers, redirect);
}
