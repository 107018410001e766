#include "builtins/source.h"

#include "base/assets.h"

static const char *const names[MOST_ARGUMENTS] = {"x", "y", "z"};

/* Each is a function of its own, so that it shares no code and no folded value with another. */
static void write_function(strv *lines, const struct member *member, size_t number)
{
    const struct overload *overload = &member->overload;
    const int count = overload_arguments(overload);
    PUSH(*lines, str_fmt("/* %s */", overload_title(overload)));
    PUSH(*lines, str_fmt("__attribute__((noinline)) void call%zu(size_t i, global const uchar *in, "
                         "global uchar *out, %s void *room)\n{",
                         number, overload_expand(overload, "$A")));
    PUSH(*lines, str_fmt("    if (i >= %zu)\n        return;", member->points.calls));
    for (int i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        const char *type = operand_declared(overload_argument(overload, i));
        PUSH(*lines, str_fmt("    global const %s *%ss = (global const %s *)(in + %zu) + i;", type,
                             names[i], type, member->arguments[i]));
        PUSH(*lines, str_fmt("    const %s %s = *%ss;", type, names[i], names[i]));
    }
    const char *plain = str_fmt("*r = $@(%s);", strv_join(strv_from(names, count), ", "));
    const char *body = str_fmt("    global $R *r = (global $R *)(out + %zu) + i;\n    %s\n}\n",
                               member->result, overload->row->code ?: plain);
    PUSH(*lines, overload_expand(overload, body));
}

static const char *statement(const struct member *member, size_t number)
{
    const struct builtin *row = member->overload.row;
    if (!row->printed)
        return str_fmt("    call%zu(i, in, out, %s);", number,
                       overload_expand(&member->overload, "$A_room"));
    return str_fmt("    if (i == 0)\n        printf(\"%s\\n\", %s); // %s",
                   batch_line(number, row->part), row->code, batch_line(number, row->printed));
}

const char *source_write(const struct batch *batch, size_t group)
{
    strv lines = STRV(asset_text("src/builtins/kernels/prelude.cl"));
    for (size_t i = 0; i < batch->members.count; i++)
        if (!batch->members.items[i].overload.row->printed)
            write_function(&lines, &batch->members.items[i], i);
    PUSH(lines,
         str_fmt(
             "#define ROOM (%d / sizeof(ulong16))\n"
             "kernel void maths(global const uchar *in, global uchar *out, global ulong16 *rooms)\n"
             "{\n"
             "    const size_t i = get_global_id(0);\n"
             "    local ulong16 local_rooms[%zu * ROOM];\n"
             "    ulong16 private_room[ROOM];\n"
             "    local ulong16 *local_room = local_rooms + get_local_id(0) * ROOM;\n"
             "    global ulong16 *global_room = rooms + i * ROOM;",
             ROOM_BYTES, group));
    for (size_t i = 0; i < batch->members.count; i++)
        PUSH(lines, statement(&batch->members.items[i], i));
    PUSH(lines, "}\n");
    return strv_join(lines, "\n");
}
