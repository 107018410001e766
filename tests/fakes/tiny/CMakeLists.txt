# Stands in for PoCL: it configures, builds, tests and installs in a moment. The tests put the
# compiled fake ICD beside this file as libtiny.so.
cmake_minimum_required(VERSION 3.15)
project(tiny NONE)
if(DEFINED ENV{TINY_CONFIGURE_ERROR})
  message(FATAL_ERROR "$ENV{TINY_CONFIGURE_ERROR}")
endif()
file(WRITE "${CMAKE_BINARY_DIR}/greeting" "${GREETING}")
add_custom_target(tiny COMMAND sh "${CMAKE_SOURCE_DIR}/build.sh")
install(FILES libtiny.so DESTINATION lib)
install(FILES "${CMAKE_BINARY_DIR}/greeting" README DESTINATION share)

enable_testing()
foreach(name plain skipped other "it's/odd+")
  add_test(NAME "${name}" COMMAND sh "${CMAKE_SOURCE_DIR}/test.sh" "${name}")
  set_tests_properties("${name}" PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
