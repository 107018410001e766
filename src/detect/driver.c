#include "detect/parts.h"

void detect_driver(const struct root *root, struct facts *facts)
{
    /* WSL's folder is off the linker's list when wsl.conf turns ldconfig off. */
    const strv copies = root_libraries(root, "libcuda.so.1");
    const char *library =
        copies.count ? copies.items[0] : root_first(root, WSL_LIBRARIES, STRV("libcuda.so.1"));
    if (!library) {
        facts->driver.status = "missing";
        return;
    }
    const struct cuda_answer answer = cuda_ask(root_host_path(root, library));
    facts->gpus = answer.gpus;
    facts->driver = (struct driver){
        .status = answer.problem ? "failed" : "ok",
        .library = library,
        .cuda_version = answer.cuda_version,
        .problem = answer.problem,
    };
}
