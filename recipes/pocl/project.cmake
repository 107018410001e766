# Read by CMake right after PoCL's project() call.

# PoCL links "cuda" by name. Naming the file instead needs no -L flag, which a
# folder with a space in its name would break.
if(CLSETUP_LIBCUDA AND NOT TARGET cuda)
  add_library(cuda SHARED IMPORTED GLOBAL)
  set_target_properties(cuda PROPERTIES IMPORTED_LOCATION "${CLSETUP_LIBCUDA}")
endif()

# Parsing LLVM's headers is most of the time that each compiler pass takes to build.
function(clsetup_precompile)
  target_precompile_headers(llvmpasses PRIVATE
    <llvm/Analysis/LoopInfo.h>
    <llvm/Analysis/PostDominators.h>
    <llvm/IR/IRBuilder.h>
    <llvm/IR/Module.h>
    <llvm/IR/PassManager.h>
    <llvm/Passes/PassBuilder.h>
    <llvm/Transforms/Utils/Cloning.h>)
endfunction()
if(CLSETUP_PRECOMPILE AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.19
   AND CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_language(DEFER CALL clsetup_precompile)
endif()
