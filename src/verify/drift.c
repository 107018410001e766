#include "verify/drift.h"

#define TYPE struct drift
const struct record drift_record =
    RECORD(TYPE, FIELD(TYPE, fact), FIELD(TYPE, was), FIELD(TYPE, now));

static const char *gpu_names(const struct facts *facts)
{
    strv names = {0};
    FOR_EACH (gpu, facts->gpus)
        PUSH(names, gpu->name ?: "?");
    return names.count ? strv_join(names, ", ") : NULL;
}

drift_list drift_find(const struct facts *was, const struct facts *now)
{
    const struct drift compared[] = {
        {"distro", was->distro.name, now->distro.name},
        {"wsl.kernel", was->wsl.kernel, now->wsl.kernel},
        {"driver.library", was->driver.library, now->driver.library},
        {"driver.cuda_version", was->driver.cuda_version, now->driver.cuda_version},
        {"gpus", gpu_names(was), gpu_names(now)},
        {"cpu.model", was->cpu.model, now->cpu.model},
    };
    drift_list changes = {0};
    for (size_t i = 0; i < COUNT(compared); i++) {
        const struct drift change = {compared[i].fact, compared[i].was ?: "none",
                                     compared[i].now ?: "none"};
        if (!str_eq(change.was, change.now))
            PUSH(changes, change);
    }
    return changes;
}
