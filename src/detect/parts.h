/* The parts of detect(). Each fills its own members of the facts. */
#pragma once

#include "detect/detect.h"

void detect_distro(const struct root *root, struct facts *facts);
void detect_driver(const struct root *root, struct facts *facts);
/* After the driver. */
void detect_wsl(const struct root *root, struct facts *facts);
void detect_cuda(const struct root *root, strv hints, struct facts *facts);
void detect_llvm(const struct root *root, strv hints, struct facts *facts);
void detect_hardware(const struct root *root, const struct detect_request *request,
                     struct facts *facts);
void detect_opencl(const struct root *root, const char *vendors, struct facts *facts);
void detect_tools(const struct root *root, tool_list wanted, struct facts *facts);
void detect_libraries(const struct root *root, const struct detect_request *request,
                      struct facts *facts);
