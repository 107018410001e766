#include "probe/clash.h"

static const char *lack_of_member(const struct trial *together, const struct trial *alone)
{
    if (!together->listed)
        return str_fmt("the program ends before it has a platform: %s",
                       together->death ?: together->refusal);
    FOR_EACH (own, alone->platforms) {
        const struct platform *platform = trial_platform(together, own);
        for (size_t i = 0; i < own->devices.count; i++) {
            const struct device *device = &own->devices.items[i];
            if (device->problem)
                continue;
            if (!platform || i >= platform->devices.count)
                return str_fmt("%s is not listed", device->name);
            if (platform->devices.items[i].problem)
                return str_fmt("on %s, %s", device->name, platform->devices.items[i].problem);
        }
    }
    return NULL;
}

const char *clash_lack(const struct trial *together, member_list members)
{
    const char *lack = NULL;
    FOR_EACH (member, members)
        lack = lack ?: lack_of_member(together, member->alone);
    return lack;
}

/* A death counts on any device, unless a member dies alone too. */
static const char *lack_of_group(const struct trial *together, member_list members)
{
    const char *death = together->death;
    FOR_EACH (member, members)
        if (member->alone->death)
            death = NULL;
    return clash_lack(together, members) ?: death;
}

bool clash_find(group_list groups, const struct trial *model, const char *scratch, trial_list unrun,
                const struct journal *journal, struct error *err)
{
    trial_list trials = {0};
    FOR_EACH (group, groups) {
        const member_list members = group->members;
        strv forward = {0};
        strv backward = {0};
        for (size_t i = 0; i < members.count; i++) {
            PUSH(forward, members.items[i].library);
            PUSH(backward, members.items[members.count - 1 - i].library);
        }
        const strv orders[] = {forward, backward};
        for (size_t i = 0; i < COUNT(orders); i++) {
            struct trial *trial = trial_of_libraries(model, scratch, orders[i], err);
            if (!trial)
                return false;
            PUSH(trials, trial);
        }
    }
    const size_t orders_tried = trials.count;
    FOR_EACH (trial, unrun)
        PUSH(trials, *trial);
    trials_run(trials, journal);
    for (size_t i = 0; i < orders_tried; i++) {
        struct group *group = &groups.items[i / 2];
        if (group->lack)
            continue;
        group->lack = lack_of_group(trials.items[i], group->members);
        group->output = trials.items[i]->output;
    }
    return true;
}
