#include "pocl-own-instructions.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

static bool isOwnInstruction(const llvm::Value *callee)
{
    const auto *ptx = llvm::dyn_cast<llvm::InlineAsm>(callee);
    const llvm::StringRef text = ptx ? llvm::StringRef(ptx->getAsmString()) : "";
    const llvm::StringRef name = text.split('.').first;
    return text.count(';') == 1 && (name == "and" || name == "atom" || name == "cvt" ||
                                    name == "slct" || name == "tex" || name == "sust");
}

void freeOwnInstructions(llvm::Module &module)
{
    for (llvm::Function &function : module)
        for (llvm::Instruction &instruction : llvm::instructions(function)) {
            auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            if (!call || !isOwnInstruction(call->getCalledOperand()))
                continue;
            call->removeFnAttr(llvm::Attribute::Convergent);
            call->addFnAttr(llvm::Attribute::WillReturn);
        }
}
