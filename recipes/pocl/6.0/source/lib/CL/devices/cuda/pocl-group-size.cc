#include "pocl-group-size.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

enum {
    LARGEST_GROUP = 1024,
    ALWAYS_FITS = 256, /* work-items, however many registers each has */
};

/* From reqd_work_group_size, or else 0. */
static uint64_t requiredSize(const llvm::Function &function, unsigned dimension)
{
    const llvm::MDNode *sizes = function.getMetadata("reqd_work_group_size");
    if (!sizes)
        return 0;
    return llvm::mdconst::extract<llvm::ConstantInt>(sizes->getOperand(dimension))->getZExtValue();
}

/* Small local ids let the offsets of an index move into the load that uses it. */
static void boundLocalIds(llvm::Function &function)
{
    llvm::MDBuilder builder(function.getContext());
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
        auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        llvm::StringRef name = call ? call->getCalledFunction()->getName() : "";
        const bool isSize = name.consume_front("llvm.nvvm.read.ptx.sreg.ntid.");
        if (!isSize && !name.consume_front("llvm.nvvm.read.ptx.sreg.tid."))
            continue;
        const uint64_t required = requiredSize(function, name[0] - 'x');
        const uint64_t least = required ? required : 1;
        const uint64_t most = required ? required : uint64_t{LARGEST_GROUP};
        call->setMetadata(llvm::LLVMContext::MD_range,
                          builder.createRange(llvm::APInt(32, isSize ? least : 0),
                                              llvm::APInt(32, isSize ? most + 1 : most)));
    }
}

/* A large group may not fit unless the driver saves registers. A small one runs faster if the
 * driver is left to choose. */
static void announceLargeGroup(llvm::Function &function)
{
    uint64_t items = 1;
    for (unsigned i = 0; i < 3; i++)
        items *= requiredSize(function, i);
    if (items <= ALWAYS_FITS || items > LARGEST_GROUP)
        return;
#if LLVM_VERSION_MAJOR >= 21
    function.addFnAttr("nvvm.maxntid", std::to_string(items));
#else
    llvm::LLVMContext &context = function.getContext();
    llvm::Constant *limit = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), items);
    function.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(llvm::MDNode::get(context, {llvm::ValueAsMetadata::get(&function),
                                                 llvm::MDString::get(context, "maxntidx"),
                                                 llvm::ConstantAsMetadata::get(limit)}));
#endif
}

void declareGroupSizes(llvm::Module &module)
{
    for (llvm::Function &function : module) {
        boundLocalIds(function);
        announceLargeGroup(function);
    }
}
