/* Where Clang declares the built-in functions by itself, they have their plain names. In the kernel
 * library most have a prefix. */
#pragma once

#include "pocl_source_watcher.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include <string>

/* _Z7_cl_sinf and _Z3sinf both give "sin" and "f". A symbol that is no overload's gives nothing. */
static inline std::pair<llvm::StringRef, llvm::StringRef> splitSymbol(llvm::StringRef symbol)
{
    size_t length = 0;
    if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length))
        return {};
    llvm::StringRef name = symbol.take_front(length);
    name.consume_front("_cl_");
    return {name, symbol.substr(length)};
}

/* Preprocesses a program, and notes the names of the functions that it declares. */
class PreprocessAndList : public clang::PrintPreprocessedAction
{
  public:
    /* Such a function would hide all of Clang's overloads of that name, but none of a header's. */
    bool namesBuiltin(const llvm::Module &library) const
    {
        return llvm::any_of(library, [this](const llvm::Function &function) {
            return declared.contains(splitSymbol(function.getName()).first);
        });
    }

    bool looksOutside() const
    {
        return outside;
    }

  protected:
    bool BeginSourceFileAction(clang::CompilerInstance &compiler) override
    {
        compiler.getPreprocessor().addPPCallbacks(
            std::make_unique<SourceWatcher>(compiler.getSourceManager(), outside));
        compiler.getPreprocessor().setTokenWatcher([this](const clang::Token &token) {
            if (token.is(clang::tok::l_paren) && braces == 0 && last)
                declared.insert(last->getName());
            braces += int{token.is(clang::tok::l_brace)} - int{token.is(clang::tok::r_brace)};
            last = token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr;
        });
        return true;
    }

  private:
    llvm::StringSet<> declared;
    const clang::IdentifierInfo *last = nullptr;
    int braces = 0;
    bool outside = false;
};

/* Gives each function that `program` only declares the name of the library's function. The options
 * of the build may choose a variant. */
static inline void useLibraryNames(llvm::Module &program, const llvm::Module &library,
                                   llvm::StringRef options)
{
    std::vector<std::string> prefixes;
    if (options.contains("-cl-fp32-correctly-rounded-divide-sqrt"))
        prefixes.emplace_back("_cl_rounded_");
    if (options.contains("-cl-fast-relaxed-math"))
        prefixes.emplace_back("_cl_relaxed_");
    prefixes.emplace_back("_cl_");
    for (llvm::Function &function : program) {
        const auto parts = splitSymbol(function.isDeclaration() ? function.getName() : "");
        for (const std::string &prefix : prefixes) {
            const std::string name = prefix + parts.first.str();
            const std::string symbol =
                "_Z" + std::to_string(name.size()) + name + parts.second.str();
            if (library.getFunction(symbol)) {
                function.setName(symbol);
                break;
            }
        }
    }
}
