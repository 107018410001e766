#include "probe/platforms.h"

struct answer {
    platform_list platforms;
};

static const struct record answer_record =
    RECORD(struct answer, OBJECTS(struct answer, platforms, platform_record));

bool platforms_probe(strv args, json_t **answer, struct error *err)
{
    struct answer found = {0};
    if (!opencl_platforms(LOADER_NAME, &found.platforms, err))
        return false;
    *answer = record_encode(&answer_record, &found);
    return true;
}

bool platforms_ask(struct probe_call call, platform_list *platforms, struct error *err)
{
    call.args = STRV("platforms");
    call.timeout_s = 60;
    struct answer answer = {0};
    const bool ok = probe_ask(&call, &answer_record, &answer, err);
    *platforms = answer.platforms;
    return ok;
}
