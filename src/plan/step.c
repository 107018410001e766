#include "plan/step.h"

#include "base/fs.h"

const char *step_kind_name(enum step_kind kind)
{
    static const char *const names[] = {
        [STEP_PACKAGES] = "packages",   [STEP_FETCH] = "fetch",
        [STEP_UNPACK] = "unpack",       [STEP_PATCH] = "patch",
        [STEP_CONFIGURE] = "configure", [STEP_BUILD] = "build",
        [STEP_STAGE] = "stage",         [STEP_VERIFY] = "verify",
        [STEP_SUITE] = "suite",         [STEP_PUBLISH] = "publish",
        [STEP_COEXIST] = "coexist",     [STEP_KEEP] = "keep",
        [STEP_REGISTER] = "register",   [STEP_TESTS] = "tests",
        [STEP_ROLLBACK] = "rollback",   [STEP_PRUNE] = "prune",
        [STEP_CLEAN] = "clean",         [STEP_UNREGISTER] = "unregister",
        [STEP_RELEASE] = "release",     [STEP_REMOVE] = "remove",
        [STEP_REPAIR] = "repair",       [STEP_UNDO] = "undo",
        [STEP_IMPORT] = "import",
    };
    return names[kind];
}

static void add_unpack(const struct source *source, const char *from, const char *to,
                       step_list *steps)
{
    PUSH(*steps, {.kind = STEP_UNPACK,
                  .summary = str_fmt("Unpack %s", path_base(from)),
                  .prepares = true,
                  .details = STRV(str_fmt("into %s", to)),
                  .source = *source,
                  .from = from,
                  .to = to});
}

static void add_patch(const struct build *build, const char *work, step_list *steps)
{
    const char *source = path_join(work, "source");
    const strv patch = STRV("patch", "-p1", "--batch", "--forward", "-d", source);
    struct step step = {.kind = STEP_PATCH, .summary = "Patch PoCL", .prepares = true};
    bool adds_files = false;
    FOR_EACH (file, build->series) {
        adds_files |= str_starts(file->name, SERIES_SOURCE "/");
        if (!str_has(file->name, "/") && str_ends(file->name, ".patch"))
            PUSH(step.commands,
                 strv_concat(patch,
                             STRV("--fuzz=0", "-i", str_fmt("%s/series/%s", work, file->name))));
    }
    if (adds_files)
        PUSH(step.commands, STRV("cmake", "-E", "copy_directory",
                                 path_join(work, "series/" SERIES_SOURCE), source));
    FOR_EACH (file, build->patches)
        PUSH(step.commands,
             strv_concat(patch, STRV("-i", str_fmt("%s/patches/%s", work, file->name))));
    if (step.commands.count)
        PUSH(*steps, step);
}

void steps_prepare(const struct build *build, const struct build_site *site, step_list *steps)
{
    const char *source = path_join(site->work, "source");
    add_unpack(&build->source, site->tarball, source, steps);
    FOR_EACH (archive, build->toolkit)
        add_unpack(archive, path_join(site->cache, archive->file), path_join(site->work, "cuda"),
                   steps);
    add_patch(build, site->work, steps);

    strv cmake = STRV("cmake", "-S", source, "-B", path_join(site->work, "build"));
    if (build->generator)
        cmake = strv_concat(cmake, STRV("-G", build->generator));
    FOR_EACH (define, build->defines)
        PUSH(cmake, str_fmt("-D%s", str_replace(*define, WORK_MARK, site->work)));
    struct step configure = {.kind = STEP_CONFIGURE, .summary = "Configure PoCL", .prepares = true};
    PUSH(configure.commands, cmake);
    PUSH(*steps, configure);
}

strv step_build_command(const char *work, long jobs, strv targets)
{
    const strv command =
        STRV("cmake", "--build", path_join(work, "build"), "--parallel", str_fmt("%ld", jobs));
    return targets.count ? strv_concat(strv_concat(command, STRV("--target")), targets) : command;
}

void steps_build(const struct build_site *site, const char *summary, strv targets, step_list *steps)
{
    struct step step = {
        .kind = STEP_BUILD,
        .summary = str_fmt("%s, %ld job%s", summary, site->jobs, site->jobs == 1 ? "" : "s"),
        .targets = targets,
    };
    PUSH(step.commands, step_build_command(site->work, site->jobs, targets));
    PUSH(*steps, step);
}

void steps_stage(const struct build *build, const char *work, step_list *steps)
{
    struct step step = {.kind = STEP_STAGE, .summary = "Stage the install"};
    const strv install = STRV("env", str_fmt("DESTDIR=%s/stage", work), "cmake", "--install",
                              path_join(work, "build"));
    FOR_EACH (component, build->components)
        PUSH(step.commands, strv_concat(install, STRV("--component", *component)));
    if (!step.commands.count)
        PUSH(step.commands, install);
    FOR_EACH (copy, build->copies)
        PUSH(step.details, str_fmt("with a copy of %s", str_replace(copy->from, WORK_MARK, work)));
    PUSH(*steps, step);
}

void steps_verify(step_list *steps)
{
    PUSH(*steps, {.kind = STEP_VERIFY,
                  .summary = "Check each device: built-in functions, SGEMM and the run time"});
}

void steps_suite(step_list *steps)
{
    PUSH(*steps, {.kind = STEP_SUITE, .summary = "Run PoCL's test suite on each device"});
}

void steps_coexist(step_list *steps)
{
    PUSH(*steps,
         {.kind = STEP_COEXIST, .summary = "Load it together with the ICDs that are registered"});
}

void steps_recheck(bool coexist, bool suite, step_list *steps)
{
    steps_verify(steps);
    if (coexist)
        steps_coexist(steps);
    if (!suite)
        return;
    PUSH(*steps, {.kind = STEP_TESTS, .summary = "Find PoCL's tests, or build them again"});
    steps_suite(steps);
}
