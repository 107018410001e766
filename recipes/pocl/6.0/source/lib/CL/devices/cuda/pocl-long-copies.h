#pragma once

namespace llvm
{
class Module;
}

/* After the last optimisation. LLVM would make a loop over single bytes of a long memset or memcpy,
 * such as that of a struct. This makes a loop over short ones, which become wide stores. */
void splitLongCopies(llvm::Module &module);
