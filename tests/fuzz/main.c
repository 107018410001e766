/* libFuzzer's entry. $FUZZ_TARGET and $FUZZ_SCRATCH come from tests/fuzz/run. */
#include "base/env.h"
#include "base/record.h"
#include "targets.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size);

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    record_init();
    fuzz_target(env_value("FUZZ_TARGET"), str_ndup(data, size), env_value("FUZZ_SCRATCH"));
    return 0;
}
