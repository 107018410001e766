/* The kernel library asks for a fact by calling a function that nothing defines. Once such a call
 * is in the kernel itself, its operands lead back to the kernel's arguments. */
#include "pocl-image-facts.h"

#include "pocl-is-kernel.h"
#include "pocl-parameters.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <set>

namespace
{
struct Fact {
    std::string name;
    int image, sampler;
};

bool operator<(const Fact &a, const Fact &b)
{
    return std::tie(a.name, a.image, a.sampler) < std::tie(b.name, b.image, b.sampler);
}

/* What an operand can be. Arguments are counted from a kernel's own first. */
struct Origins {
    std::set<int> arguments, constants;
    bool unknown = false;
    std::set<const llvm::Value *> seen;
};
} // namespace

static llvm::StringRef factAskedBy(const llvm::Function *function)
{
    llvm::StringRef name = function ? function->getName() : "";
    return name.consume_front("__pocl_cuda_image_") ? name : "";
}

static std::vector<llvm::CallInst *> callsIn(llvm::Function &function)
{
    std::vector<llvm::CallInst *> calls;
    for (llvm::Instruction &instruction : llvm::instructions(function))
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
            calls.push_back(call);
    return calls;
}

/* The functions that lead to a question, and the questions themselves. */
static llvm::SetVector<llvm::Function *> askersIn(llvm::Module &module)
{
    llvm::SetVector<llvm::Function *> askers;
    for (llvm::Function &function : module)
        if (!factAskedBy(&function).empty())
            askers.insert(&function);
    for (size_t i = 0; i < askers.size(); i++)
        for (llvm::User *user : askers[i]->users())
            if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
                askers.insert(call->getFunction());
    return askers;
}

static void inlineAskers(llvm::Function &function, const llvm::SetVector<llvm::Function *> &askers,
                         size_t depth)
{
    if (depth > askers.size())
        llvm::report_fatal_error("OpenCL C has no recursion");
    for (llvm::CallInst *call : callsIn(function)) {
        llvm::Function *callee = call->getCalledFunction();
        if (!askers.count(callee) || callee->isDeclaration())
            continue;
        inlineAskers(*callee, askers, depth + 1);
        llvm::InlineFunctionInfo unused;
        llvm::InlineFunction(*call, unused);
    }
}

/* The library's variables are still in memory, and with -cl-opt-disable the program's too. */
static void keepInRegisters(llvm::Function &kernel)
{
    llvm::PassBuilder builder;
    llvm::FunctionAnalysisManager analyses;
    llvm::FunctionPassManager passes;
    builder.registerFunctionAnalyses(analyses);
    llvm::cantFail(builder.parsePassPipeline(passes, "sroa"));
    passes.run(kernel, analyses);
}

static void trace(const llvm::Value *value, unsigned leading, Origins &origins)
{
    if (!origins.seen.insert(value).second || llvm::isa<llvm::UndefValue>(value))
        return;
    const unsigned opcode = llvm::Operator::getOpcode(value);
    if (const auto *argument = llvm::dyn_cast<llvm::Argument>(value)) {
        origins.unknown |= !argument->getType()->isPointerTy();
        origins.arguments.insert(static_cast<int>(argument->getArgNo() - leading));
    } else if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(value)) {
        origins.constants.insert(static_cast<int>(number->getZExtValue() & POCL_CUDA_SAMPLER_BITS));
    } else if (llvm::Instruction::isCast(opcode) || opcode == llvm::Instruction::Freeze ||
               opcode == llvm::Instruction::PHI || opcode == llvm::Instruction::Select) {
        for (const llvm::Use &operand : llvm::cast<llvm::User>(value)->operands())
            if (opcode != llvm::Instruction::Select || operand.getOperandNo() > 0)
                trace(operand, leading, origins);
    } else {
        origins.unknown = true;
    }
}

static std::set<int> samplersOf(const llvm::CallInst &question, unsigned leading)
{
    if (question.arg_size() < 2)
        return {0};
    Origins origins;
    trace(question.getArgOperand(1), leading, origins);
    /* The optimiser may have made arithmetic of a choice between two. */
    if (origins.unknown) {
        std::set<int> all;
        for (int sampler = 0; sampler <= POCL_CUDA_SAMPLER_BITS; sampler++)
            all.insert(sampler & POCL_CUDA_SAMPLER_BITS);
        return all;
    }
    for (const int argument : origins.arguments)
        origins.constants.insert(-1 - argument);
    return origins.constants;
}

/* One of them is the answer. */
static std::vector<Fact> factsFor(const llvm::CallInst &question, unsigned leading)
{
    const llvm::StringRef name = factAskedBy(question.getCalledFunction());
    std::vector<Fact> facts;
    if (name.empty())
        return facts;
    Origins images;
    trace(question.getArgOperand(0), leading, images);
    if (images.unknown)
        llvm::report_fatal_error("an image must be an argument of the kernel");
    for (const int sampler : samplersOf(question, leading))
        for (const int image : images.arguments)
            facts.push_back({name.str(), image, sampler});
    return facts;
}

static llvm::Value *isMeant(llvm::IRBuilder<> &builder, const llvm::CallInst &question,
                            const Fact &fact, unsigned leading)
{
    llvm::Value *same =
        builder.CreateICmpEQ(question.getArgOperand(0), builder.getInt64(fact.image));
    if (question.arg_size() < 2)
        return same;
    llvm::Value *sampler =
        fact.sampler >= 0
            ? builder.getInt64(fact.sampler)
            : builder.CreatePtrToInt(question.getFunction()->getArg(leading - 1 - fact.sampler),
                                     builder.getInt64Ty());
    llvm::Value *difference = builder.CreateAnd(
        builder.CreateXor(question.getArgOperand(1), sampler), POCL_CUDA_SAMPLER_BITS);
    return builder.CreateAnd(same, builder.CreateIsNull(difference));
}

static void answer(llvm::CallInst *question, const std::map<Fact, unsigned> &places)
{
    llvm::IRBuilder<> builder(question);
    llvm::Value *value = nullptr;
    for (const Fact &fact : factsFor(*question, places.size())) {
        llvm::Value *parameter = question->getFunction()->getArg(places.at(fact));
        value = value ? builder.CreateSelect(isMeant(builder, *question, fact, places.size()),
                                             parameter, value)
                      : parameter;
    }
    question->replaceAllUsesWith(value ? value : builder.getInt64(0));
    question->eraseFromParent();
}

static std::string passFactsTo(llvm::Function *kernel)
{
    std::map<Fact, unsigned> places;
    for (const llvm::CallInst *call : callsIn(*kernel))
        for (const Fact &fact : factsFor(*call, 0))
            places[fact] = 0;
    std::string lines;
    unsigned count = 0;
    for (auto &place : places) {
        const Fact &fact = place.first;
        place.second = count++;
        lines += llvm::formatv(POCL_CUDA_FACT_LINE "{0} {1} {2} {3}", kernel->getName(), fact.name,
                               fact.image, fact.sampler);
    }
    llvm::Function *made = withLeadingParameters(kernel, count);
    retire(kernel, made);
    for (llvm::CallInst *call : callsIn(*made))
        if (!factAskedBy(call->getCalledFunction()).empty())
            answer(call, places);
    return lines;
}

std::string passImageFacts(llvm::Module &module)
{
    const llvm::SetVector<llvm::Function *> askers = askersIn(module);
    std::vector<llvm::Function *> kernels;
    for (llvm::Function *function : askers)
        if (!function->isDeclaration() && pocl::isKernelToProcess(*function))
            kernels.push_back(function);
    for (llvm::Function *kernel : kernels)
        inlineAskers(*kernel, askers, 0);
    /* Nothing calls the others now. */
    for (llvm::Function *function : askers)
        if (!llvm::is_contained(kernels, function))
            function->deleteBody();
    std::string lines;
    for (llvm::Function *kernel : kernels) {
        keepInRegisters(*kernel);
        lines += passFactsTo(kernel);
    }
    return lines + "\n";
}
