#pragma once

namespace llvm
{
class Function;
}

/* A function like `old`, with `count` more parameters of 64 bits before its own. It takes the old
 * one's name and body. */
llvm::Function *withLeadingParameters(llvm::Function *old, unsigned count);
/* Removes `old`, which nothing calls any more. */
void retire(llvm::Function *old, llvm::Function *made);
