#include "probe/choice.h"

#include "base/env.h"
#include "probe/scratch.h"
#include "probe/trial.h"

const char *device_title(platform_list platforms, const struct platform *platform,
                         const struct device *device)
{
    const char *other = str_eq(device->type, "cpu") ? "CPU; " : "";
    return str_fmt("%s (%splatform %td, device %td)", device->name,
                   str_eq(device->type, "gpu") ? "GPU; " : other, platform - platforms.items,
                   device - platform->devices.items);
}

static bool is_meant(const char *wanted, const struct device *device, strv numbers)
{
    if (str_match(wanted, "^[0-9]+(:[0-9]+)?$").count)
        return str_eq(wanted, strv_join(numbers, ":")) || str_eq(wanted, numbers.items[0]);
    if (strv_has(STRV("gpu", "cpu"), str_lower(wanted)))
        return str_eq(str_lower(wanted), device->type);
    return str_has(str_lower(device->name), str_lower(wanted));
}

/* `others` gets a line for each device that is not meant. */
static bool find(platform_list platforms, const char *wanted, struct device_choice *choice,
                 strv *others)
{
    FOR_EACH (platform, platforms) {
        FOR_EACH (device, platform->devices) {
            const strv numbers = STRV(str_fmt("%td", platform - platforms.items),
                                      str_fmt("%td", device - platform->devices.items));
            if (is_meant(wanted, device, numbers)) {
                choice->title = device_title(platforms, platform, device);
                choice->platform = platform;
                choice->device = device;
                choice->numbers = numbers;
                return true;
            }
            PUSH(*others, str_fmt("%s  %s", strv_join(numbers, ":"), device->name));
        }
    }
    return false;
}

bool device_choose(const char *wanted, const char *vendors, const char *scratch,
                   struct device_choice *choice, struct error *err)
{
    *choice = (struct device_choice){.env = scratch_env(scratch, env_current())};
    if (vendors)
        choice->env = env_with_vendors(choice->env, vendors);
    const struct trial listing = trial_listing(choice->env);
    strv others = {0};
    if (find(listing.platforms, wanted ?: "gpu", choice, &others) ||
        (!wanted && find(listing.platforms, "", choice, &others)))
        return true;
    choice->absence = listing.refusal ?: listing.death ?: "the loader lists none";
    if (!others.count)
        return true;
    err->details = others;
    return FAIL(err, ERROR_INPUT, "Give one of these numbers, gpu, cpu, or part of a name.",
                "there is no device '%s'", wanted);
}
