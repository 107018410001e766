#include "pocl-annotations.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

std::unique_ptr<llvm::Module> unrememberedCopy(const llvm::Module &module,
                                               llvm::TargetMachine &machine)
{
    auto copy = std::make_unique<llvm::Module>(module.getName(), module.getContext());
    copy->setTargetTriple(module.getTargetTriple());
    copy->setDataLayout(module.getDataLayout());

    llvm::raw_null_ostream nowhere;
    llvm::legacy::PassManager passes;
    /* The first kind of file is assembly, whose name differs between releases. */
    machine.addPassesToEmitFile(passes, nowhere, nullptr, llvm::CodeGenFileType{});
    passes.run(*copy);

    llvm::Linker::linkModules(*copy, llvm::CloneModule(module));
    return copy;
}
