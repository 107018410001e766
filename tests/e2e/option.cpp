/* A library that registers the option that a plain PoCL does, with the LLVM that it is linked to.
 */
#include <llvm/Support/CommandLine.h>

/* NOLINTNEXTLINE(cert-err58-cpp): LLVM's options are made so */
static llvm::cl::opt<bool> option("add-wi-metadata");
