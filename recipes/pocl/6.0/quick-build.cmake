# Shortens the build of PoCL 6.0, together with the patch quick-build. Most of that time goes to parsing
# the same headers again, so sources are compiled several at a time.

function(clsetup_merge_sources)
  # One compiler does the least work; several end sooner.
  include(ProcessorCount)
  ProcessorCount(cores)
  set(passes_at_a_time 0)
  if(cores GREATER 4)
    set(passes_at_a_time 12)
  endif()
  set_target_properties(llvmpasses PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE ${passes_at_a_time}
    UNITY_BUILD_CODE_AFTER_INCLUDE
      "#undef PASS_NAME\n#undef PASS_CLASS\n#undef PASS_DESC\n#undef DEBUG_TYPE")

  # Only the API's small files: the others choose what libc's headers declare.
  set(dir "${CMAKE_SOURCE_DIR}/lib/CL")
  get_target_property(others libpocl_unlinked_objs SOURCES)
  list(FILTER others EXCLUDE REGEX "^cl")
  list(TRANSFORM others PREPEND "${dir}/")
  set_property(SOURCE ${others} DIRECTORY "${dir}" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(libpocl_unlinked_objs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 80)

  # CMake merges no source that has flags of its own, so these move theirs to the target.
  get_source_file_property(flags "${dir}/pocl_llvm_wg.cc" DIRECTORY "${dir}" COMPILE_FLAGS)
  set_property(SOURCE "${dir}/pocl_llvm_wg.cc" "${dir}/pocl_llvm_utils.cc"
    "${dir}/pocl_llvm_metadata.cc" "${dir}/pocl_gpu_optimiser.cc" DIRECTORY "${dir}" PROPERTY COMPILE_FLAGS)
  set_target_properties(lib_cl_llvm PROPERTIES UNITY_BUILD ON COMPILE_FLAGS "${flags}")
endfunction()

# The same for the CUDA device's C++.
function(clsetup_merge_cuda_sources)
  set(dir "${CMAKE_SOURCE_DIR}/lib/CL/devices/cuda")
  get_source_file_property(flags "${dir}/pocl-ptx-gen.cc" DIRECTORY "${dir}" COMPILE_FLAGS)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  file(GLOB sources "${dir}/*.cc")
  set_property(SOURCE ${sources} DIRECTORY "${dir}" PROPERTY COMPILE_FLAGS)
  set_property(TARGET pocl-devices-cuda APPEND PROPERTY COMPILE_OPTIONS
    "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
  # Those flags name a newer standard, which the target's own would override.
  set_property(TARGET pocl-devices-cuda PROPERTY CXX_STANDARD)
  set_target_properties(pocl-devices-cuda PROPERTIES UNITY_BUILD ON)
endfunction()

# Test programs only call the library, so optimising them gains nothing. They keep their asserts.
function(clsetup_plain_tests dir)
  get_directory_property(targets DIRECTORY "${dir}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS -O0 -UNDEBUG)
  endforeach()
  get_directory_property(children DIRECTORY "${dir}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    clsetup_plain_tests("${child}")
  endforeach()
endfunction()

function(clsetup_quicken)
  clsetup_merge_sources()
  if(ENABLE_CUDA)
    clsetup_merge_cuda_sources()
  endif()
  if(ENABLE_TESTS)
    clsetup_plain_tests("${CMAKE_SOURCE_DIR}/tests")
  endif()
endfunction()

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19 AND CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_language(DEFER CALL clsetup_quicken)
endif()
