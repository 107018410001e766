/* Finds out whether a program's text and options alone decide what the preprocessor makes of it. */
#pragma once

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Token.h>

class SourceWatcher : public clang::PPCallbacks
{
  public:
    /* It sets `looksOutside` if the program asks for a file or for the time. */
    SourceWatcher(const clang::SourceManager &sources, bool &looksOutside)
        : sources(sources), looksOutside(looksOutside)
    {
    }

    void FileChanged(clang::SourceLocation start, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind, clang::FileID) override
    {
        const clang::SourceLocation from = sources.getIncludeLoc(sources.getFileID(start));
        looksOutside |= reason == EnterFile && from.isValid() &&
                        sources.isWrittenInMainFile(sources.getExpansionLoc(from));
    }

    void MacroExpands(const clang::Token &token, const clang::MacroDefinition &macro,
                      clang::SourceRange, const clang::MacroArgs *) override
    {
        if (!macro.getMacroInfo()->isBuiltinMacro())
            return;
        const llvm::StringRef name = token.getIdentifierInfo()->getName();
        looksOutside |= name.contains("include") || name.contains("TIME") || name == "__DATE__";
    }

  private:
    const clang::SourceManager &sources;
    bool &looksOutside;
};
