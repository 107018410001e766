# Read by CMake right after PoCL's project() call.

# PoCL links "cuda" by name. Naming the file instead needs no -L flag, which a
# folder with a space in its name would break.
if(CLSETUP_LIBCUDA AND NOT TARGET cuda)
  add_library(cuda SHARED IMPORTED GLOBAL)
  set_target_properties(cuda PROPERTIES IMPORTED_LOCATION "${CLSETUP_LIBCUDA}")
endif()
