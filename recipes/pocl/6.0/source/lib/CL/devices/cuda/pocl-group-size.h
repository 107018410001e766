/* Tells LLVM and NVIDIA's driver what is known of a work-group's size. */
#pragma once

namespace llvm
{
class Module;
}

/* To be called once libdevice is linked, and before the module is optimised. */
void declareGroupSizes(llvm::Module &module);
