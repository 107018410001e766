#include "builtins/check.h"

#include "base/env.h"
#include "builtins/part.h"

#include <sched.h>

enum {
    MOST_CHILDREN = 6, /* each takes some of a GPU's memory */
    PART_SIZE = 100,   /* the time that NVIDIA's assembler takes grows with its square */
    PIECES = 4,
    /* A part that runs out of time is divided, so only a single overload can fail by this. */
    PART_TIMEOUT_S = 30,
    OVERLOADS_PER_S = 10,
    /* For how long broken parts are divided. */
    QUICK_SEARCH_S = 40,
    WHOLE_SEARCH_S = 900,
    NAMED = 3,
};

struct part {
    size_t first, count;
};

struct search {
    strv device; /* its two numbers */
    strv depth;  /* the arguments that choose the overloads */
    overload_list overloads;
    VEC(struct part) parts;
    double deadline;
    bool device_works;       /* some program has run */
    const char *first_break; /* of a part of several overloads, other than by its time */
    struct part_result total;
};

static bool choose(strv depth, overload_list *chosen, struct error *err)
{
    if (depth.count && !str_eq(depth.items[0], "all"))
        return FAIL(err, ERROR_INPUT, NULL, "'%s' is no depth: give 'all' or nothing",
                    depth.items[0]);
    const overload_list overloads = overloads_list(depth.count > 0);
    FOR_EACH (overload, overloads)
        if (depth.count < 2 ||
            strv_glob(strv_from(depth.items + 1, depth.count - 1), overload_title(overload)))
            PUSH(*chosen, *overload);
    return chosen->count || FAIL(err, ERROR_INPUT, NULL, "no overload has such a name");
}

static overload_list overloads_of(overload_list all, struct part part)
{
    return (overload_list){all.items + part.first, part.count};
}

static void plan_parts(struct search *search)
{
    const overload_list all = search->overloads;
    struct part part = {0};
    for (size_t i = 0; i < all.count; i++) {
        part.count++;
        if (i + 1 < all.count && part.count < PART_SIZE &&
            !((all.items[i].row->traits ^ all.items[i + 1].row->traits) & EXACT_DIVIDE))
            continue;
        PUSH(search->parts, part);
        part = (struct part){i + 1, 0};
    }
}

static struct proc part_proc(const struct search *search, struct part part)
{
    const strv args = STRV("compute", search->device.items[0], search->device.items[1], "part",
                           str_fmt("%zu", part.first), str_fmt("%zu", part.count));
    return probe_proc(&(struct probe_call){
        .args = strv_concat(args, search->depth),
        .env = env_current(),
        .timeout_s = PART_TIMEOUT_S + (int)part.count / OVERLOADS_PER_S,
    });
}

static void add_wrong(struct search *search, const char *sentence)
{
    fprintf(stderr, "%s\n", sentence);
    PUSH(search->total.wrong, sentence);
}

/* Why a part did not run, with what a compiler said as it ended the child. */
static const char *cause_of(const struct error *problem)
{
    if (!problem->details.count || str_has(problem->message, "does not compile"))
        return problem->message;
    return str_fmt("%s: %s", problem->message, problem->details.items[0]);
}

static void divide(struct search *search, struct part part, const char *cause)
{
    const overload_list overloads = overloads_of(search->overloads, part);
    const char *first = overload_title(&overloads.items[0]);
    if (part.count == 1) {
        search->total.overloads++;
        add_wrong(search, str_fmt("%s fails: %s", first, cause));
    } else if (clock_seconds() > search->deadline) {
        search->total.overloads += (long)part.count;
        add_wrong(search, str_fmt("something from %s to %s fails: %s", first,
                                  overload_title(&overloads.items[part.count - 1]), cause));
    } else {
        if (!search->first_break && !str_starts(cause, "it gave no answer"))
            search->first_break = cause;
        const size_t size = (part.count + PIECES - 1) / PIECES;
        for (size_t at = 0; at < part.count; at += size)
            PUSH(search->parts, {part.first + at, at + size < part.count ? size : part.count - at});
    }
}

/* A kernel that calls nothing shows whether a failure is any function's fault. */
static bool device_works(struct search *search, struct error *err)
{
    if (search->device_works)
        return true;
    const struct proc proc = part_proc(search, (struct part){0});
    const struct proc_result result = proc_run(&proc);
    search->device_works = probe_read(&result, &part_record, &(struct part_result){0}, err);
    return search->device_works || FAIL(err, ERROR_FAILED, NULL, "%s", cause_of(err));
}

static bool run_round(struct search *search, size_t first, size_t count, struct error *err)
{
    struct proc procs[MOST_CHILDREN];
    struct proc_result results[MOST_CHILDREN];
    for (size_t i = 0; i < count; i++)
        procs[i] = part_proc(search, search->parts.items[first + i]);
    proc_run_all(procs, results, count);
    for (size_t i = 0; i < count; i++) {
        struct part_result result = {0};
        struct error problem = {0};
        if (probe_read(&results[i], &part_record, &result, &problem))
            search->device_works = true;
        else if (device_works(search, err))
            divide(search, search->parts.items[first + i], cause_of(&problem));
        else
            return false;
        search->total.overloads += result.overloads;
        search->total.points += result.points;
        FOR_EACH (sentence, result.wrong)
            add_wrong(search, *sentence);
    }
    return true;
}

static size_t count_children(void)
{
    cpu_set_t allowed;
    const size_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) ? 1 : CPU_COUNT(&allowed);
    return cores < MOST_CHILDREN ? cores : MOST_CHILDREN;
}

bool builtins_check(strv args, const char **summary, struct error *err)
{
    if (args.count < 3)
        return FAIL(err, ERROR_INPUT, NULL, "a device needs two numbers, and then a check");
    struct search search = {.device = args, .depth = strv_from(args.items + 3, args.count - 3)};
    if (!choose(search.depth, &search.overloads, err))
        return false;
    search.deadline = clock_seconds() + (search.depth.count ? WHOLE_SEARCH_S : QUICK_SEARCH_S);
    plan_parts(&search);
    const size_t children = count_children();
    for (size_t done = 0, count = 0; done < search.parts.count; done += count) {
        count = search.parts.count - done < children ? search.parts.count - done : children;
        if (!run_round(&search, done, count, err))
            return false;
    }
    const strv wrong = search.total.wrong;
    if (wrong.count)
        return FAIL(
            err, ERROR_FAILED, NULL, "%zu of %ld built-in functions %s wrong: %s%s", wrong.count,
            search.total.overloads, wrong.count == 1 ? "is" : "are",
            strv_join(strv_from(wrong.items, wrong.count < NAMED ? wrong.count : NAMED), "; "),
            wrong.count > NAMED ? "; and more" : "");
    if (search.first_break)
        return FAIL(
            err, ERROR_FAILED, NULL,
            "the built-in functions are right in small programs, but a larger one fails: %s",
            search.first_break);
    if (!search.total.overloads)
        return FAIL(err, ERROR_INPUT, NULL, "the device lists none of these overloads");
    *summary = str_fmt("%ld built-in functions are right at %ld points", search.total.overloads,
                       search.total.points);
    return true;
}

bool builtins_part_probe(strv args, json_t **answer, struct error *err)
{
    long first = 0;
    long count = 0;
    overload_list all = {0};
    if (args.count < 5 || !str_to_long(args.items[3], &first) ||
        !str_to_long(args.items[4], &count))
        return FAIL(err, ERROR_INPUT, NULL, "a part needs two numbers");
    if (!choose(strv_from(args.items + 5, args.count - 5), &all, err))
        return false;
    if ((size_t)(first + count) > all.count)
        return FAIL(err, ERROR_INPUT, NULL, "a part lies within the %zu overloads", all.count);
    const struct device *device = NULL;
    struct part_result result = {0};
    if (!opencl_device(args, &device, err) ||
        !part_run(device, overloads_of(all, (struct part){first, count}), &result, err))
        return false;
    *answer = record_encode(&part_record, &result);
    return true;
}
