#include "store/export.h"
#include "base/fs.h"
#include "base/typed.h"
#include "base/version.h"
#include "cli/cli.h"
#include "terminal/screen.h"
#include "workflow/shortfall.h"
#include "workflow/verdict.h"

#include <unistd.h>

static bool may_replace(const char *path, struct error *err)
{
    const char *hint = "Choose another name. Only an earlier export is replaced.";
    if (fs_missing(path))
        return true;
    if (access(path, W_OK) != 0)
        return FAIL(err, ERROR_INPUT, hint, "%s exists already, and you may not write it", path);
    if (import_open(path, NULL, NEW(struct import), err))
        return true;
    if (err->kind != ERROR_INPUT)
        return false;
    PUSH(err->details, err->message);
    return FAIL(err, ERROR_INPUT, hint, "%s exists already, and cannot be read as an export", path);
}

static bool choose_file(struct context *context, const char **path, struct error *err)
{
    const strv arguments = context->options.arguments;
    if (arguments.count != 1 || str_ends(arguments.items[0], "/"))
        return FAIL(err, ERROR_INPUT, "For example: clsetup export opencl.tar.gz",
                    "export needs the name of one file to write");
    if (!typed_path(arguments.items[0], path, err))
        return false;
    *path = path_real(*path);
    if (!fs_is_dir(path_dir(*path)) || !fs_can_write(path_dir(*path)))
        return FAIL(err, ERROR_INPUT, "Choose another folder.",
                    "%s is not a folder that you can write in", path_dir(*path));
    places_find_store(context);
    const struct places *places = &context->places;
    if (path_is_under(*path, STRV(path_join(places->prefix, "gen"), path_real(places->works),
                                  path_real(places->logs))))
        return FAIL(err, ERROR_INPUT, "Choose another folder.",
                    "%s is in a folder that clsetup removes", *path);
    return may_replace(*path, err);
}

/* A lost library or .icd is this machine's trouble, and leaves the files as good as they were. */
static bool expect_sound(const struct context *context, const struct planning *planning,
                         struct error *err)
{
    const struct state state = state_of(&planning->survey);
    if (state.fault == FAULT_FILES)
        return verdict_broken(context, planning, state.problem,
                              verdict_repair(context, planning, NULL), err);
    return verdict_clear(context, planning, err);
}

static const char *least_glibc(const struct needs *needs)
{
    const char *least = "2";
    FOR_EACH (library, needs->libraries)
        FOR_EACH (version, library->versions)
            if (str_starts(*version, "GLIBC_2") &&
                version_compare(version_find(*version), least) > 0)
                least = version_find(*version);
    return least;
}

static strv summary(const struct generation *generation, const struct manifest *manifest,
                    const char *licence, const char *file, const char *command)
{
    const struct needs *needs = &manifest->needs;
    strv lines = STRV(str_fmt("Generation %ld is exported to %s.", generation->number, file),
                      "Another machine needs:",
                      str_fmt("  glibc %s or newer, on %s", least_glibc(needs), needs->arch),
                      str_fmt("  the libraries of LLVM %s, or packages of them",
                              version_major(generation->receipt.choices.llvm.version)));
    if (needs->cuda)
        PUSH(lines, str_fmt("  an NVIDIA driver for CUDA %s or newer", needs->cuda));
    if (needs->cpu_model)
        PUSH(lines, str_fmt("  the same CPU model, %s", needs->cpu_model));
    if (!manifest->suite_passed)
        PUSH(lines, "It has not passed PoCL's suite, so it will be unverified there too.");
    if (licence)
        PUSH(lines, str_fmt("It holds NVIDIA's libdevice. You may pass that on only as a part of "
                            "this archive, under NVIDIA's licence: %s",
                            licence));
    return strv_concat(lines, STRV("To install it there:", str_fmt("  %s", command)));
}

bool command_export(struct context *context, struct error *err)
{
    struct planning planning = {0};
    struct recipes recipes = {0};
    struct exported file = {0};
    if (!choose_file(context, &file.path, err) || !planning_installed(context, &planning, err) ||
        !places_expect_install(context, err) || !expect_sound(context, &planning, err) ||
        !recipes_load(NULL, (strv){0}, &recipes, err))
        return false;
    const struct generation *generation = planning.request.installed.generation;
    const struct manifest manifest = {
        .format = ARCHIVE_FORMAT,
        .clsetup = VERSION,
        .suite_passed = planning.survey.last.suite_passed || planning.survey.suite_passed_elsewhere,
        .needs = export_needs(generation),
    };
    const char *licence = plan_libdevice_licence(&recipes, &generation->receipt);
    if (!export_write(generation, &manifest, licence, &file, err))
        return false;
    context->json = json_pack(
        "{s:b, s:o, s:I, s:s, s:I, s:b, s:o, s:o}", "ok", true, "file", json_of_text(file.path),
        "bytes", (json_int_t)file.bytes, "sha256", file.sha256, "generation",
        (json_int_t)generation->number, "suite_passed", manifest.suite_passed, "needs",
        record_encode(&needs_record, &manifest.needs), "licence", json_of_text(licence));
    const strv command =
        STRV("clsetup", "install", "--from", path_base(file.path), "--sha256", file.sha256);
    screen_tell(&context->options, summary(generation, &manifest, licence,
                                           str_fmt("%s (%s)", file.path, str_size(file.bytes)),
                                           strv_command(command)));
    shortfall_tell_active(context, &planning);
    return true;
}
