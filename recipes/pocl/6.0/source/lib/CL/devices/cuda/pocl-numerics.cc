#include "pocl-numerics.h"

#include "pocl-is-kernel.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

bool chooseDenormals(llvm::Module &module)
{
    /* Clang 14 leaves the mode for floats as it was. */
    for (const llvm::Function &function : module)
        if (pocl::isKernelToProcess(function) &&
            function.getDenormalMode(llvm::APFloat::IEEEdouble()) == llvm::DenormalMode::getIEEE())
            return false;
    for (llvm::Function &function : module)
        function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    return true;
}

/* In libdevice, llvm.nvvm.round rounds a tie to even. LLVM takes it for llvm.round, which does not.
 */
void keepTiesToEven(llvm::Module &module)
{
    for (const char *name : {"llvm.nvvm.round.f", "llvm.nvvm.round.ftz.f", "llvm.nvvm.round.d"}) {
        llvm::Function *round = module.getFunction(name);
        if (!round)
            continue;
        for (llvm::User *user : llvm::make_early_inc_range(round->users())) {
            auto *call = llvm::cast<llvm::CallInst>(user);
            call->replaceAllUsesWith(llvm::IRBuilder<>(call).CreateUnaryIntrinsic(
                llvm::Intrinsic::rint, call->getArgOperand(0)));
            call->eraseFromParent();
        }
    }
}

/* The count of an operation on 64 bits that the code generator may make a rotation of, or null. */
static llvm::Use *rotationCount(llvm::Instruction &instruction)
{
    if (!instruction.getType()->isIntOrIntVectorTy(64))
        return nullptr;
    if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
        const llvm::Intrinsic::ID id = call->getIntrinsicID();
        const bool funnel = id == llvm::Intrinsic::fshl || id == llvm::Intrinsic::fshr;
        return funnel ? &call->getArgOperandUse(2) : nullptr;
    }
    if (instruction.getOpcode() != llvm::Instruction::LShr)
        return nullptr;
    const llvm::Value *shifted = instruction.getOperand(0);
    const bool alsoLeft = llvm::isa<llvm::Constant>(shifted) ||
                          llvm::any_of(shifted->users(), [&](const llvm::User *user) {
                              return llvm::Operator::getOpcode(user) == llvm::Instruction::Shl &&
                                     user->getOperand(0) == shifted;
                          });
    return alsoLeft ? &instruction.getOperandUse(1) : nullptr;
}

/* Passes each lane through an instruction of PTX, which LLVM cannot see into. */
static llvm::Value *throughPtx(llvm::IRBuilder<> &builder, llvm::Value *value,
                               const char *instruction, const char *registers)
{
    if (const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType())) {
        for (unsigned i = 0; i < vector->getNumElements(); i++)
            value = builder.CreateInsertElement(
                value,
                throughPtx(builder, builder.CreateExtractElement(value, i), instruction, registers),
                i);
        return value;
    }
    auto *type = llvm::FunctionType::get(value->getType(), {value->getType()}, false);
    return builder.CreateCall(llvm::InlineAsm::get(type, instruction, registers, false), {value});
}

/* LLVM counts on a rotation to wrap its count, and makes it of shifts that do not. */
void wrapRotations(llvm::Module &module)
{
    for (llvm::Function &function : module)
        for (llvm::Instruction &instruction : llvm::instructions(function)) {
            llvm::Use *count = rotationCount(instruction);
            if (!count || llvm::isa<llvm::Constant>(count->get()))
                continue;
            llvm::IRBuilder<> builder(&instruction);
            count->set(throughPtx(builder, count->get(), "and.b64 $0, $1, 63;", "=l,l"));
        }
}

/* LLVM 14 and 17 have no instruction that makes two halves of a float, or a float of them. */
void castHalvesAsIntegers(llvm::Module &module)
{
    for (llvm::Function &function : module)
        for (llvm::Instruction &instruction : llvm::instructions(function)) {
            auto *cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction);
            if (!cast || !cast->getSrcTy()->isFPOrFPVectorTy() ||
                !cast->getDestTy()->isFPOrFPVectorTy())
                continue;
            const uint64_t bits = cast->getType()->getPrimitiveSizeInBits();
            if (bits % 32)
                continue;
            llvm::IRBuilder<> builder(cast);
            llvm::Value *words = builder.CreateBitCast(
                cast->getOperand(0), llvm::FixedVectorType::get(builder.getInt32Ty(), bits / 32));
            cast->setOperand(0, throughPtx(builder, words, "mov.b32 $0, $1;", "=r,r"));
        }
}

/* LLVM would make one comparison of the result's type out of a vector's, and has no such one. */
void extendComparisonsByLane(llvm::Module &module)
{
    for (llvm::Function &function : module)
        for (llvm::Instruction &mask : llvm::make_early_inc_range(llvm::instructions(function))) {
            auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(mask.getType());
            if (!vector || !llvm::isa<llvm::SExtInst>(mask) ||
                !llvm::isa<llvm::CmpInst>(mask.getOperand(0)))
                continue;
            llvm::IRBuilder<> builder(&mask);
            llvm::Value *lanes = llvm::PoisonValue::get(vector);
            for (unsigned i = 0; i < vector->getNumElements(); i++) {
                llvm::Value *truth = builder.CreateExtractElement(mask.getOperand(0), i);
                lanes = builder.CreateInsertElement(
                    lanes, builder.CreateSExt(truth, vector->getElementType()), i);
            }
            mask.replaceAllUsesWith(lanes);
            mask.eraseFromParent();
        }
}

static llvm::Constant *withoutNullCasts(llvm::Constant *constant)
{
    const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(constant);
    if (!expression)
        return constant;
    llvm::SmallVector<llvm::Constant *> operands;
    for (const llvm::Use &operand : expression->operands())
        operands.push_back(withoutNullCasts(llvm::cast<llvm::Constant>(operand)));
    if (expression->getOpcode() == llvm::Instruction::AddrSpaceCast && operands[0]->isNullValue())
        return llvm::Constant::getNullValue(expression->getType());
    return expression->getWithOperands(operands);
}

/* NULL is NULL in every address space. PTX's cast would add the space's base to it. */
void keepNullPointers(llvm::Module &module)
{
    for (llvm::Function &function : module)
        for (llvm::Instruction &instruction : llvm::instructions(function))
            for (llvm::Use &operand : instruction.operands())
                if (auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(operand))
                    operand.set(withoutNullCasts(expression));
}

/* Where a store is narrower than its register, and floating-point arithmetic wrote that, NVIDIA's
 * assembler stores the number converted to an integer. A move makes it bits again. */
std::string storeLowBits(llvm::StringRef ptx)
{
    std::string mended;
    for (const llvm::StringRef line : llvm::split(ptx.rtrim(), '\n')) {
        const auto [opcode, operands] = llvm::getToken(line);
        unsigned stored = 0;
        if (opcode.take_front(3) == "st." &&
            !opcode.rsplit('.').second.drop_front().getAsInteger(10, stored)) {
            llvm::SmallVector<llvm::StringRef> values;
            llvm::SplitString(operands.split(']').second, values, " \t,{};");
            for (const llvm::StringRef value : values) {
                const unsigned held = llvm::StringSwitch<unsigned>(value.rtrim("0123456789"))
                                          .Case("%rs", 16)
                                          .Case("%r", 32)
                                          .Case("%rd", 64)
                                          .Default(0);
                if (held > stored)
                    mended += llvm::formatv("\tmov.b{0} \t{1}, {1};\n", held, value).str();
            }
        }
        mended += line.str() + '\n';
    }
    return mended;
}
