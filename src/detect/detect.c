#include "detect/parts.h"

struct facts detect(const struct detect_request *request)
{
    const struct root root = root_open(request->sysroot);
    struct facts facts = {.schema = FACTS_SCHEMA};
    detect_distro(&root, &facts);
    detect_driver(&root, &facts);
    detect_wsl(&root, &facts);
    detect_cuda(&root, request->cuda_hints, &facts);
    detect_llvm(&root, request->llvm_hints, &facts);
    detect_hardware(&root, request, &facts);
    detect_opencl(&root, request->vendors, &facts);
    detect_tools(&root, request->tools, &facts);
    detect_libraries(&root, request, &facts);
    return facts;
}
