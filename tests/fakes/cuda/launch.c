/* Runs a kernel's PTX, one work-item after another. It knows whole numbers, global memory, calls
 * and images: enough to judge a launch's arguments. At anything else, floating-point arithmetic
 * included, the launch ends and reports success, so such a kernel leaves wrong results.
 * $FAKE_CUDA_VERBOSE has it say where that was. */
#include "fake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SLOTS = 256,
    SLOT_BYTES = 32,
    MOST_STEPS = 1 << 22, /* in one launch */
    MOST_DEPTH = 16,
    LONG_KERNEL = 500, /* statements */
};

enum outcome {
    GOES_ON,
    UNKNOWN,
    FAULT,
};

struct launch {
    /* Each is x, y and z. */
    unsigned tid[3], ntid[3], ctaid[3], nctaid[3];
    long steps;
    enum outcome outcome;
};

/* One call of a function, with its registers and parameters by name. */
struct frame {
    struct launch *launch;
    const struct function *function;
    struct slot {
        char name[128];
        char bytes[SLOT_BYTES];
    } slots[MOST_SLOTS];
    int slot_count, depth;
};

struct type {
    int bits;
    bool is_signed;
};

static void run(struct frame *frame);

static bool is(const char *instruction, const char *start)
{
    const size_t length = strlen(start);
    return strncmp(instruction, start, length) == 0 && strchr(".", instruction[length]);
}

static uint64_t give_up(const struct frame *frame, const char *what)
{
    if (getenv("FAKE_CUDA_VERBOSE"))
        fprintf(stderr, "the fake driver cannot run %s in %s\n", what, frame->function->name);
    frame->launch->outcome = UNKNOWN;
    return 0;
}

static char *slot(struct frame *frame, const char *name)
{
    for (int i = 0; i < frame->slot_count; i++)
        if (strcmp(frame->slots[i].name, name) == 0)
            return frame->slots[i].bytes;
    if (frame->slot_count == MOST_SLOTS) {
        give_up(frame, "so many registers");
        return frame->slots[0].bytes;
    }
    struct slot *made = &frame->slots[frame->slot_count++];
    snprintf(made->name, sizeof(made->name), "%s", name);
    return made->bytes;
}

/* Of the part after the instruction's last dot. */
static struct type type_of(const struct frame *frame, const char *instruction)
{
    const char *name = strrchr(instruction, '.');
    if (name && strcmp(name, ".pred") == 0)
        return (struct type){1, false};
    const int bits = name && strchr("bus", name[1]) ? (int)strtol(name + 2, NULL, 10) : 0;
    if (bits >= 8 && bits <= 64)
        return (struct type){bits, name[1] == 's'};
    give_up(frame, instruction);
    return (struct type){64, false};
}

static uint64_t fitted(uint64_t value, struct type type)
{
    const int spare = 64 - type.bits;
    return type.is_signed ? (uint64_t)((int64_t)(value << spare) >> spare)
                          : value << spare >> spare;
}

static uint64_t get(struct frame *frame, const char *operand)
{
    const struct launch *launch = frame->launch;
    const struct {
        const char *name;
        const unsigned *values;
    } special[] = {{"%tid", launch->tid},
                   {"%ntid", launch->ntid},
                   {"%ctaid", launch->ctaid},
                   {"%nctaid", launch->nctaid}};
    if (!operand || !strchr("%-0123456789", *operand))
        return give_up(frame, operand ?: "a missing operand");
    if (strncmp(operand, "0f", 2) == 0)
        return strtoull(operand + 2, NULL, 16);
    if (*operand != '%')
        return strtoull(operand, NULL, 0);
    for (size_t i = 0; i < sizeof(special) / sizeof(*special); i++)
        if (is(operand, special[i].name))
            return special[i].values[operand[strlen(operand) - 1] - 'x'];
    uint64_t value;
    memcpy(&value, slot(frame, operand), sizeof(value));
    return value;
}

static void set(struct frame *frame, const char *name, uint64_t value)
{
    memcpy(slot(frame, name), &value, sizeof(value));
}

/* `operand` is like "[%rd1+8]" or "[name]". */
static char *place_of(struct frame *frame, const char *instruction, const char *operand,
                      size_t size)
{
    char base[128];
    const int length = (int)strcspn(operand + 1, "+]");
    snprintf(base, sizeof(base), "%.*s", length, operand + 1);
    const int64_t offset = strtoll(operand + length + 2, NULL, 0);
    if (strstr(instruction, ".param.") && *base != '%' && offset + size <= SLOT_BYTES)
        return slot(frame, base) + offset;
    if (!strstr(instruction, ".global.")) {
        give_up(frame, instruction);
        return NULL;
    }
    char *place = memory_at(get(frame, base) + offset, size);
    if (!place && frame->launch->outcome == GOES_ON)
        frame->launch->outcome = FAULT;
    return place;
}

/* A load has its address last, and a store first. A vector has several other operands. */
static void load_or_store(struct frame *frame, const char *const *words, int count)
{
    const struct type type = type_of(frame, words[0]);
    const size_t width = (size_t)type.bits / 8;
    const bool loads = is(words[0], "ld");
    char *place = place_of(frame, words[0], words[loads ? count - 1 : 1], width * (count - 2));
    for (int i = 0; i < count - 2 && frame->launch->outcome == GOES_ON; i++) {
        uint64_t value = loads ? 0 : get(frame, words[i + 2]);
        if (loads) {
            memcpy(&value, place + i * width, width);
            set(frame, words[i + 1], fitted(value, type));
        } else {
            memcpy(place + i * width, &value, width);
        }
    }
}

static bool compare(const char *instruction, struct type type, uint64_t a, uint64_t b)
{
    const bool less = type.is_signed ? (int64_t)a < (int64_t)b : a < b;
    if (is(instruction, "setp.eq") || is(instruction, "setp.ne"))
        return (a == b) == is(instruction, "setp.eq");
    if (is(instruction, "setp.lt") || is(instruction, "setp.ge"))
        return less == is(instruction, "setp.lt");
    return (less || a == b) == is(instruction, "setp.le");
}

static uint64_t compute(struct frame *frame, const char *const *words, int count)
{
    const char *name = words[0];
    const struct type type = type_of(frame, name);
    const uint64_t a = fitted(get(frame, words[2]), type);
    const uint64_t b = count > 3 ? fitted(get(frame, words[3]), type) : 0;
    const uint64_t c = count > 4 ? get(frame, words[4]) : 0;
    /* A shift's count has 32 bits, and does not wrap. */
    const bool far = (uint32_t)b >= 64;
    const unsigned shift = far ? 63 : (uint32_t)b;
    const struct {
        const char *name;
        int count;
        uint64_t value;
    } results[] = {
        {"mov", 3, a},
        {"cvt", 3, a},
        {"cvta.to.global", 3, a},
        {"not", 3, fitted(~a, type)},
        {"neg", 3, -a},
        {"abs", 3, (int64_t)a < 0 ? -a : a},
        {"add", 4, a + b},
        {"sub", 4, a - b},
        {"mul.lo", 4, a * b},
        {"mul.wide", 4, a * b},
        {"min", 4, compare("setp.lt", type, a, b) ? a : b},
        {"max", 4, compare("setp.lt", type, a, b) ? b : a},
        {"and", 4, a & b},
        {"or", 4, a | b},
        {"xor", 4, a ^ b},
        {"shl", 4, far ? 0 : a << shift},
        {"shr", 4,
         type.is_signed ? (uint64_t)((int64_t)a >> shift)
         : far          ? 0
                        : a >> shift},
        {"setp", 4, compare(name, type, a, b)},
        {"mad.lo", 5, a * b + c},
        {"mad.wide", 5, a * b + c},
        {"selp", 5, c ? a : b},
        {"shf.l.wrap", 5, (b << 32 | a) << c % 32 >> 32},
        {"slct", 5, (int32_t)c >= 0 ? a : b},
    };
    for (size_t i = 0; i < sizeof(results) / sizeof(*results); i++)
        if (is(name, results[i].name) && count == results[i].count && !strstr(name, ".f"))
            return results[i].value;
    return give_up(frame, name);
}

/* The only floats are coordinates. */
static uint64_t coordinate(struct frame *frame, const char *const *words)
{
    const uint64_t value = get(frame, words[2]);
    const float number = is(words[0], "cvt.rn.f32.s32") ? (float)(int32_t)value : (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof(bits));
    return is(words[0], "mov") ? value : bits;
}

/* `words` is like "[handle x y ]", where an array has its layer first. Gives what follows. */
static const char *const *place_in_image(struct frame *frame, const char *instruction,
                                         const char *const *words, int64_t at[3])
{
    const char *geometry = strchr(instruction, 'd') - 1;
    const bool layered = geometry[-1] == 'a';
    const bool floats = strcmp(strrchr(instruction, '.'), ".f32") == 0;
    at[1] = 0;
    at[2] = layered ? (int32_t)get(frame, words[1]) : 0;
    for (int i = 0; i < *geometry - '0'; i++) {
        const uint32_t bits = (uint32_t)get(frame, words[1 + layered + i]);
        float number = 0;
        memcpy(&number, &bits, sizeof(number));
        at[i] = floats ? (int64_t)number - (number < (float)(int64_t)number) : (int32_t)bits;
    }
    while (**words != ']')
        words++;
    return words + 1;
}

static void use_image(struct frame *frame, const char *const *words, int count)
{
    const char *const *place = words + (is(words[0], "tex") ? 5 : 1);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel has its handles as numbers */
    const struct object *object = (const struct object *)(uintptr_t)get(frame, *place + 1);
    int64_t at[3];
    const char *const *values = place_in_image(frame, words[0], place, at);
    uint32_t channels[4] = {0};
    bool done = false;
    if (is(words[0], "tex")) {
        done = fetch_pixel(object, at, channels);
        for (int i = 0; i < 4; i++)
            set(frame, words[1 + i], channels[i]);
    } else {
        const size_t given = (size_t)(words + count - values);
        for (size_t i = 0; i < given; i++)
            channels[i] = (uint32_t)get(frame, values[i]);
        const size_t bits = strtoul(strrchr(words[0], 'b') + 1, NULL, 10);
        done = is(words[0], "sust.p") ? convert_pixel(object, at, channels)
                                      : store_pixel(object, at, channels, given * bits / 8);
    }
    if (!done)
        give_up(frame, words[0]);
}

static struct frame *new_frame(struct launch *launch, const struct function *function, int depth)
{
    struct frame *frame = calloc(1, sizeof(*frame));
    frame->launch = launch;
    frame->function = function;
    frame->depth = depth;
    return frame;
}

/* "call.uni [retval0] name param0 ..." */
static void call(struct frame *caller, const char *const *words, int count)
{
    const int at = strncmp(words[1], "retval", 6) == 0 ? 2 : 1;
    const struct function *function = function_named(caller->function->module, words[at]);
    if (!function || function->parameter_count != count - at - 1 || caller->depth == MOST_DEPTH) {
        give_up(caller, words[at]);
        return;
    }
    struct frame *frame = new_frame(caller->launch, function, caller->depth + 1);
    for (int i = 0; i < function->parameter_count; i++)
        memcpy(slot(frame, function->parameters[i].name), slot(caller, words[at + 1 + i]),
               SLOT_BYTES);
    run(frame);
    if (at == 2)
        memcpy(slot(caller, words[1]), slot(frame, "func_retval0"), SLOT_BYTES);
    free(frame);
}

static size_t label_at(const struct function *function, const char *label)
{
    const size_t length = strlen(label);
    size_t at = 0;
    while (at < function->length && (strncmp(function->body[at].words[0], label, length) != 0 ||
                                     function->body[at].words[0][length] != ':'))
        at++;
    return at;
}

static void run(struct frame *frame)
{
    const struct function *function = frame->function;
    struct launch *launch = frame->launch;
    for (size_t at = 0; at < function->length && launch->outcome == GOES_ON; at++) {
        const char *const *words = function->body[at].words;
        int count = function->body[at].count;
        if (*words[0] == '.' || strchr(words[0], ':'))
            continue;
        if (*words[0] == '@') {
            const bool negated = words[0][1] == '!';
            if ((get(frame, words[0] + 1 + negated) != 0) == negated)
                continue;
            words++;
            count--;
        }
        if (is(words[0], "ret"))
            return;
        if (++launch->steps > MOST_STEPS)
            give_up(frame, "so many instructions");
        else if (is(words[0], "bra"))
            at = label_at(function, words[1]);
        else if (is(words[0], "call"))
            call(frame, words, count);
        else if (is(words[0], "ld") || is(words[0], "st"))
            load_or_store(frame, words, count);
        else if (is(words[0], "tex") || is(words[0], "sust"))
            use_image(frame, words, count);
        else if (is(words[0], "cvt.rn.f32.s32") || is(words[0], "cvt.rn.f32.u32") ||
                 is(words[0], "mov.f32"))
            set(frame, words[1], coordinate(frame, words));
        else if (count > 2)
            set(frame, words[1], compute(frame, words, count));
        else
            give_up(frame, words[0]);
    }
}

/* Counts `ids` up within `sizes`. False when it has come round to the start. */
static bool advance(unsigned ids[3], const unsigned sizes[3])
{
    for (int i = 0; i < 3; i++) {
        if (++ids[i] < sizes[i])
            return true;
        ids[i] = 0;
    }
    return false;
}

/* A long kernel stands for one with many registers. */
static int most_items(const struct function *kernel)
{
    return kernel->length > LONG_KERNEL ? 256 : 1024;
}

static int private_bytes(const struct function *kernel)
{
    const char *const depot = "__local_depot";
    for (const struct statement *at = kernel->body; at < kernel->body + kernel->length; at++)
        if (at->count == 5 && strncmp(at->words[4], depot, strlen(depot)) == 0)
            return (int)strtol(strchr(at->words[4], '[') + 1, NULL, 10);
    return 0;
}

int cuFuncGetAttribute(int *value, int attribute, const struct function *kernel)
{
    *value = attribute ? private_bytes(kernel) : most_items(kernel);
    return attribute == 0 || attribute == 3 ? failure() : INVALID_VALUE;
}

struct request {
    const struct function *kernel;
    struct launch launch;
    char arguments[MOST_PARAMETERS][SLOT_BYTES];
};

static int run_grid(const void *data)
{
    const struct request *request = data;
    const struct function *kernel = request->kernel;
    struct launch launch = request->launch;
    do {
        struct frame *frame = new_frame(&launch, kernel, 0);
        for (int i = 0; i < kernel->parameter_count; i++)
            memcpy(slot(frame, kernel->parameters[i].name), request->arguments[i], SLOT_BYTES);
        run(frame);
        free(frame);
    } while (launch.outcome == GOES_ON &&
             (advance(launch.tid, launch.ntid) || advance(launch.ctaid, launch.nctaid)));
    return launch.outcome == FAULT ? ILLEGAL_ADDRESS : 0;
}

int cuLaunchKernel(const struct function *kernel, unsigned groups_x, unsigned groups_y,
                   unsigned groups_z, unsigned x, unsigned y, unsigned z, unsigned shared_bytes,
                   struct stream *stream, void *const *arguments, void **extra)
{
    if (x * y * z > (unsigned)most_items(kernel))
        return LAUNCH_OUT_OF_RESOURCES;
    if (groups_y > UINT16_MAX || groups_z > UINT16_MAX || shared_bytes > 48 << 10)
        return INVALID_VALUE;
    if (kernel->module->context != current)
        return INVALID_HANDLE;
    struct request request = {
        .kernel = kernel, .launch = {.ntid = {x, y, z}, .nctaid = {groups_x, groups_y, groups_z}}};
    for (int i = 0; i < kernel->parameter_count; i++) {
        const size_t size = kernel->parameters[i].size;
        memcpy(request.arguments[i], arguments[i], size < SLOT_BYTES ? size : SLOT_BYTES);
    }
    return failure() ?: defer(stream, run_grid, &request, sizeof(request));
}
