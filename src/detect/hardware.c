#include "base/fs.h"
#include "detect/parts.h"

#include <sched.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>

static const char *proc_value(const char *text, const char *key)
{
    const strv found = str_match_line(text, str_fmt("^%s[ \t]*:[ \t]*(.*)$", key));
    return found.count ? str_trim(found.items[1]) : NULL;
}

/* The levels of the x86-64 psABI, by the kernel's names for their features. */
static const char *x86_level(strv flags)
{
    static const char *const levels[][2] = {
        {"x86-64", "sse2"},
        {"x86-64-v2", "cx16 lahf_lm popcnt sse4_1 sse4_2 ssse3"},
        {"x86-64-v3", "avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"},
        {"x86-64-v4", "avx512f avx512bw avx512cd avx512dq avx512vl"},
    };
    const char *reached = NULL;
    for (size_t i = 0; i < COUNT(levels); i++) {
        const strv needed = str_split(levels[i][1], " ");
        FOR_EACH (flag, needed)
            if (!strv_has(flags, *flag))
                return reached;
        reached = levels[i][0];
    }
    return reached;
}

/* The numbers that a file starts with; "max" in a control group's file gives none. */
static long number_in(const char *text, size_t position)
{
    const strv words = str_split(text, " \n");
    long number = 0;
    return position < words.count && str_to_long(words.items[position], &number) ? number : 0;
}

static long least(long value, long limit)
{
    return limit > 0 && (value <= 0 || limit < value) ? limit : value;
}

static long count_cores(const struct root *root, const char *cpuinfo)
{
    long cores = 0;
    const strv lines = str_split(cpuinfo, "\n");
    FOR_EACH (line, lines)
        cores += str_starts(*line, "processor");
    cpu_set_t allowed;
    if (!*root->dir && sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        cores = least(cores, CPU_COUNT(&allowed));
    const char *quota = root_text(root, "/sys/fs/cgroup/cpu.max");
    const long period = number_in(quota, 1);
    return period ? least(cores, (number_in(quota, 0) + period - 1) / period) : cores;
}

static long memory_bytes(const struct root *root)
{
    const char *total = proc_value(root_text(root, "/proc/meminfo"), "MemTotal");
    long bytes = number_in(total, 0) * 1024;
    bytes = least(bytes, number_in(root_text(root, "/sys/fs/cgroup/memory.max"), 0));
    return least(bytes,
                 number_in(root_text(root, "/sys/fs/cgroup/memory/memory.limit_in_bytes"), 0));
}

static void add_disk(const struct root *root, const char *role, const char *path,
                     struct facts *facts)
{
    const char *nearest = path;
    while (!root_has(root, nearest) && !str_eq(nearest, "/"))
        nearest = path_dir(nearest);
    const char *host_path = root_host_path(root, nearest);
    struct stat info;
    struct statvfs space;
    if (host_path && stat(host_path, &info) == 0 && statvfs(host_path, &space) == 0 &&
        space.f_blocks)
        PUSH(facts->disks,
             {role, path, (long)info.st_dev, (long)(space.f_bavail * space.f_frsize)});
}

void detect_hardware(const struct root *root, const struct detect_request *request,
                     struct facts *facts)
{
    const char *cpuinfo = root_text(root, "/proc/cpuinfo");
    struct utsname system;
    uname(&system);
    facts->cpu = (struct cpu){
        .arch = str_dup(system.machine),
        .model = proc_value(cpuinfo, "model name"),
        .level = x86_level(str_split(proc_value(cpuinfo, "flags"), " ")),
        .cores = count_cores(root, cpuinfo),
    };
    facts->memory_bytes = memory_bytes(root);
    add_disk(root, "work", request->work, facts);
    add_disk(root, "cache", request->cache, facts);
    add_disk(root, "store", request->store, facts);
    add_disk(root, "system", "/usr", facts);
}
