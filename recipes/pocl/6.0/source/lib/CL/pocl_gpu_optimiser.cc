#include "pocl_gpu_optimiser.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace
{
enum : unsigned {
    /* The instructions that a loop may grow to. */
    FOR_REGISTERS = 6000,
    FOR_OVERLAP = 320,
    /* LLVM unrolls a smaller one well enough, unless it holds PTX. */
    SMALL_LOOP = 18,
    REGISTER_BYTES = 255 * 4,
    /* The instructions that are cheaper than a branch. */
    BRANCH_WORTH = 6,
    TEST_WORTH = 12,
};

struct LoopBody {
    unsigned size = 0;
    bool indexesOwnArray = false, isConvergent = false, holdsPtx = false;
};

/* Such an array stays in slow memory unless each index is a constant. */
bool isStepInOwnArray(const llvm::Loop &loop, const llvm::Instruction &instruction)
{
    if (!llvm::isa<llvm::GetElementPtrInst>(instruction) ||
        loop.hasLoopInvariantOperands(&instruction))
        return false;
    const auto *array = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(&instruction));
    return array && array->getModule()->getDataLayout().getTypeAllocSize(
                        array->getAllocatedType()) <= REGISTER_BYTES;
}

unsigned sizeOf(const llvm::Instruction &instruction)
{
    if (llvm::isa<llvm::PHINode, llvm::CastInst, llvm::ExtractElementInst, llvm::InsertElementInst,
                  llvm::ShuffleVectorInst, llvm::ExtractValueInst>(instruction))
        return 0;
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
    return vector ? vector->getNumElements() : 1;
}

LoopBody bodyOf(const llvm::Loop &loop)
{
    LoopBody body;
    for (const llvm::BasicBlock *block : loop.blocks())
        for (const llvm::Instruction &instruction : *block) {
            const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            body.size += sizeOf(instruction);
            body.indexesOwnArray |= isStepInOwnArray(loop, instruction);
            body.isConvergent |= call && call->isConvergent();
            body.holdsPtx |= call && call->isInlineAsm();
        }
    return body;
}

void askToUnroll(llvm::Loop &loop, unsigned count)
{
    if (count > 1 && llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified)
        llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", count);
}

struct UnrollForRegisters : llvm::PassInfoMixin<UnrollForRegisters> {
    static llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,
                                       llvm::LoopStandardAnalysisResults &analyses,
                                       llvm::LPMUpdater &)
    {
        const unsigned rounds = analyses.SE.getSmallConstantTripCount(&loop);
        const LoopBody body = bodyOf(loop);
        if (body.indexesOwnArray && rounds <= FOR_REGISTERS / body.size)
            askToUnroll(loop, rounds);
        return llvm::PreservedAnalyses::all();
    }
};

/* A work-item waits for each load in turn, unless several are in one round. */
struct UnrollForOverlap : llvm::PassInfoMixin<UnrollForOverlap> {
    static llvm::PreservedAnalyses run(llvm::Function &function,
                                       llvm::FunctionAnalysisManager &analyses)
    {
        auto &evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
        for (llvm::Loop *loop :
             analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
            if (!loop->isInnermost() || !loop->getExitingBlock() ||
                !evolution.hasLoopInvariantBackedgeTakenCount(loop))
                continue;
            const unsigned rounds = evolution.getSmallConstantTripCount(loop);
            const LoopBody body = bodyOf(*loop);
            unsigned count = rounds ? 8 : 4;
            while (count > 1 && (rounds % count || count * body.size > FOR_OVERLAP))
                count /= 2;
            if ((body.size > SMALL_LOOP || body.holdsPtx) && (rounds || !body.isConvergent))
                askToUnroll(*loop, count);
        }
        return llvm::PreservedAnalyses::all();
    }
};

bool isCheap(const llvm::Instruction &instruction)
{
    return instruction.getType()->isIntegerTy() &&
           !llvm::isa<llvm::CallInst, llvm::LoadInst>(instruction) &&
           llvm::isSafeToSpeculativelyExecute(&instruction);
}

/* The right side of an `&&` or `||`. */
bool isCheapSecondTest(const llvm::BasicBlock &block)
{
    const llvm::BasicBlock *first = block.getSinglePredecessor();
    const llvm::Instruction *branch = block.getTerminator();
    const auto isShared = [first](const llvm::BasicBlock *next) {
        return llvm::is_contained(llvm::successors(first), next);
    };
    return first && branch->getNumSuccessors() == 2 && block.size() <= TEST_WORTH &&
           llvm::any_of(llvm::successors(&block), isShared) &&
           std::all_of(block.begin(), branch->getIterator(), isCheap);
}

/* The driver overlaps loads that have one guard each, but waits for a load behind two. SimplifyCFG
 * joins two tests only if little is left between them. */
struct HoistSecondTests : llvm::PassInfoMixin<HoistSecondTests> {
    static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &)
    {
        for (llvm::BasicBlock &block : function)
            if (isCheapSecondTest(block)) {
                llvm::BasicBlock *first = block.getSinglePredecessor();
                llvm::hoistAllInstructionsInto(first, first->getTerminator(), &block);
            }
        return llvm::PreservedAnalyses::none();
    }
};

/* Two calls that became one would choose their image as they run, which is slow. */
void keepImagesApart(llvm::Function &function)
{
    if (function.hasFnAttribute(llvm::Attribute::NoMerge))
        return;
    function.addFnAttr(llvm::Attribute::NoMerge);
    for (llvm::User *user : function.users())
        if (auto *call = llvm::dyn_cast<llvm::CallInst>(user))
            keepImagesApart(*call->getFunction());
}

void runPasses(llvm::Module &module, llvm::TargetMachine *machine, bool last)
{
    llvm::PassInstrumentationCallbacks callbacks;
    /* VectorCombine would split the load of a vector that has an unused lane. A loop is unrolled in
     * part only once. */
    callbacks.registerShouldRunOptionalPassCallback(
        [last](llvm::StringRef pass, const llvm::Any &) {
            return pass != "VectorCombinePass" && pass != "WarnMissedTransformationsPass" &&
                   (last || (pass != "LoopUnrollPass" && pass != "LoopVectorizePass"));
        });
    llvm::PassBuilder builder(machine, llvm::PipelineTuningOptions(), {}, &callbacks);
    builder.registerLateLoopOptimizationsEPCallback(
        [](llvm::LoopPassManager &passes, llvm::OptimizationLevel) {
            passes.addPass(UnrollForRegisters());
        });
    if (last)
        builder.registerVectorizerStartEPCallback([](llvm::FunctionPassManager &passes,
                                                     llvm::OptimizationLevel) {
            passes.addPass(HoistSecondTests());
            passes.addPass(
                llvm::SimplifyCFGPass(llvm::SimplifyCFGOptions().bonusInstThreshold(BRANCH_WORTH)));
            passes.addPass(UnrollForOverlap());
        });
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager calls;
    llvm::ModuleAnalysisManager modules;
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(calls);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, calls, modules);
    builder
        .buildPerModuleDefaultPipeline(last ? llvm::OptimizationLevel::O3
                                            : llvm::OptimizationLevel::O2)
        .run(module, modules);
}
} // namespace

void simplifyForGpu(llvm::Module &module, llvm::TargetMachine *machine)
{
    for (llvm::Function &function : module) {
        if (function.getName().contains("ocl_image"))
            keepImagesApart(function);
        if (function.isDeclaration() || function.getMetadata("kernel_arg_access_qual"))
            continue;
        /* Later passes leave such a function as a call, if it is visible. */
        if (!function.hasFnAttribute(llvm::Attribute::NoInline) || function.use_empty())
            function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    for (llvm::GlobalVariable &variable : module.globals())
        if (variable.isConstant() && variable.hasInitializer() && variable.hasExternalLinkage())
            variable.setLinkage(llvm::GlobalValue::InternalLinkage);
    runPasses(module, machine, false);
}

void optimiseForGpu(llvm::Module &module, llvm::TargetMachine *machine)
{
    runPasses(module, machine, true);
}
