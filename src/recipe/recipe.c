#include "recipe/recipe.h"

#define SOURCE_KEYS(type)                                                                          \
    KEY("url", VALUE_URL, type, source.url, KEY_REQUIRED),                                         \
        KEY("file", VALUE_NAME, type, source.file, KEY_REQUIRED),                                  \
        KEY("sha256", VALUE_SHA256, type, source.sha256, KEY_REQUIRED),                            \
        KEY("bytes", VALUE_NUMBER, type, source.bytes, KEY_OPTIONAL)

#define TYPE struct pocl_recipe
static const struct section_spec pocl_schema[] = {
    SECTION("recipe", FORMAT_KEYS, KEY("name", VALUE_TEXT, TYPE, name, KEY_REQUIRED),
            KEY("version", VALUE_VERSION, TYPE, version, KEY_REQUIRED)),
    SECTION("source", SOURCE_KEYS(TYPE),
            KEY("debian_suite", VALUE_NAME, TYPE, source.debian_suite, KEY_OPTIONAL),
            KEY("debian_package", VALUE_NAME, TYPE, source.debian_package, KEY_OPTIONAL),
            KEY("debian_file", VALUE_NAME, TYPE, source.debian_file, KEY_OPTIONAL)),
    SECTION("requires", KEY("llvm", VALUE_RANGE, TYPE, llvm_range, KEY_OPTIONAL),
            KEY("cuda", VALUE_RANGE, TYPE, cuda_range, KEY_OPTIONAL),
            KEY("work_mb", VALUE_NUMBER, TYPE, work_mb, KEY_OPTIONAL),
            KEY("store_mb", VALUE_NUMBER, TYPE, store_mb, KEY_OPTIONAL),
            KEY("job_memory_mb", VALUE_NUMBER, TYPE, job_memory_mb, KEY_OPTIONAL)),
    SECTION("tested", KEY("llvm", VALUE_VERSION, TYPE, tested_llvm, KEY_WORDS),
            KEY("prefer", VALUE_VERSION, TYPE, preferred_llvm, KEY_WORDS)),
    SECTION("series", KEY("folder", VALUE_FOLDER, TYPE, series, KEY_OPTIONAL)),
    SECTION("build", KEY("generator", VALUE_TEXT, TYPE, generator, KEY_OPTIONAL),
            KEY("target", VALUE_NAME, TYPE, targets, KEY_WORDS)),
    SECTION("install", KEY("component", VALUE_NAME, TYPE, components, KEY_WORDS),
            KEY("prefix", VALUE_RELATIVE, TYPE, prefix, KEY_OPTIONAL),
            KEY("library", VALUE_RELATIVE, TYPE, library, KEY_OPTIONAL),
            KEY("keep", VALUE_TEXT, TYPE, keep, KEY_WORDS)),
    NEED_RULES("need", TYPE, needs),
    NEED_RULES("run-need", TYPE, run_needs),
    NOTICE_RULES("warn", TYPE, warnings),
    RULES("cmake", TYPE, cmake, KEY("define", VALUE_TEMPLATE, struct list_rule, items, KEY_LIST)),
    RULES("patch", TYPE, patches,
          KEY("file", VALUE_ATTACHMENT, struct file_rule, file, KEY_REQUIRED)),
    RULES("fix", TYPE, fixes, KEY("patch", VALUE_NAME, struct fix_rule, patch, KEY_REQUIRED),
          KEY("wrong", VALUE_TEXT, struct fix_rule, wrong, KEY_REQUIRED),
          KEY("fails_maths", VALUE_BOOL, struct fix_rule, fails_maths, KEY_OPTIONAL),
          KEY("fails_runtime", VALUE_BOOL, struct fix_rule, fails_runtime, KEY_OPTIONAL)),
    RULES("file", TYPE, files, KEY("file", VALUE_ATTACHMENT, struct file_rule, file, KEY_REQUIRED)),
    RULES("copy", TYPE, copies, KEY("from", VALUE_TEMPLATE, struct copy_rule, from, KEY_REQUIRED),
          KEY("to", VALUE_RELATIVE, struct copy_rule, to, KEY_REQUIRED)),
    RULES("suite", TYPE, suites,
          KEY("device", VALUE_DEVICE, struct suite_rule, device, KEY_REQUIRED),
          KEY("full", VALUE_BOOL, struct suite_rule, full, KEY_OPTIONAL),
          KEY("label", VALUE_TEXT, struct suite_rule, label, KEY_OPTIONAL),
          KEY("include", VALUE_TEXT, struct suite_rule, include, KEY_LIST),
          KEY("exclude", VALUE_TEXT, struct suite_rule, exclude, KEY_LIST),
          KEY("env", VALUE_TEXT, struct suite_rule, env, KEY_LIST),
          KEY("target", VALUE_NAME, struct suite_rule, targets, KEY_WORDS),
          KEY("timeout_s", VALUE_NUMBER, struct suite_rule, timeout_s, KEY_OPTIONAL)),
    RULES("known-failure", TYPE, known_failures,
          KEY("test", VALUE_TEXT, struct list_rule, items, KEY_LIST | KEY_REQUIRED)),
    {0},
};
#undef TYPE

#define TYPE struct cuda_recipe
static const struct section_spec cuda_schema[] = {
    SECTION("recipe", FORMAT_KEYS, KEY("name", VALUE_TEXT, TYPE, name, KEY_REQUIRED),
            KEY("version", VALUE_VERSION, TYPE, version, KEY_REQUIRED)),
    SECTION("toolkit", KEY("licence", VALUE_URL, TYPE, licence, KEY_REQUIRED),
            KEY("arch", VALUE_TEXT, TYPE, arch, KEY_REQUIRED),
            KEY("libdevice", VALUE_RELATIVE, TYPE, libdevice, KEY_REQUIRED),
            KEY("stub", VALUE_RELATIVE, TYPE, stub, KEY_REQUIRED),
            KEY("work_mb", VALUE_NUMBER, TYPE, work_mb, KEY_OPTIONAL)),
    RULES("archive", TYPE, archives, SOURCE_KEYS(struct archive_rule)),
    {0},
};
#undef TYPE

#define TYPE struct packages_recipe
static const struct section_spec packages_schema[] = {
    SECTION("recipe", FORMAT_KEYS, KEY("name", VALUE_TEXT, TYPE, name, KEY_REQUIRED)),
    SECTION("distro", KEY("when", VALUE_CONDITION, TYPE, when, KEY_LIST | KEY_REQUIRED),
            KEY("manager", VALUE_MANAGER, TYPE, manager, KEY_REQUIRED),
            KEY("forbid", VALUE_TEXT, TYPE, forbidden, KEY_WORDS),
            KEY("llvm_prefix", VALUE_TEMPLATE, TYPE, llvm_prefix, KEY_REQUIRED),
            KEY("llvm_mb", VALUE_NUMBER, TYPE, llvm_mb, KEY_OPTIONAL)),
    RULES("package", TYPE, packages,
          KEY("name", VALUE_NAME, struct list_rule, items, KEY_WORDS | KEY_REQUIRED)),
    RULES("llvm", TYPE, llvm,
          KEY("version", VALUE_VERSION, struct llvm_offer, versions, KEY_WORDS | KEY_REQUIRED)),
    {0},
};
#undef TYPE

static bool add_pocl(struct recipes *recipes, const struct document *document, struct error *err)
{
    /* Where a build with no options puts its library. */
    struct pocl_recipe recipe = {.prefix = "usr/local", .library = "lib/libpocl.so"};
    if (!schema_fill(pocl_schema, document, &recipe, &recipes->remarks, err) ||
        !document_claim(document, str_fmt("the recipe of PoCL %s", recipe.version),
                        &recipes->claims, err))
        return false;
    recipe.on_request = *document->path != '/' && !recipe.tested_llvm.count;
    bool replaced = false;
    FOR_EACH (other, recipes->pocl)
        replaced = replaced || str_eq(other->version, recipe.version);
    PUSH(*(replaced ? &recipes->replaced : &recipes->pocl), recipe);
    return true;
}

static bool add_cuda(struct recipes *recipes, const struct document *document, struct error *err)
{
    struct cuda_recipe recipe = {0};
    if (!schema_fill(cuda_schema, document, &recipe, &recipes->remarks, err) ||
        !document_claim(document, str_fmt("the recipe of CUDA %s", recipe.version),
                        &recipes->claims, err))
        return false;
    FOR_EACH (other, recipes->cuda)
        if (str_eq(other->version, recipe.version))
            return true;
    PUSH(recipes->cuda, recipe);
    return true;
}

static bool add_packages(struct recipes *recipes, const struct document *document,
                         struct error *err)
{
    struct packages_recipe recipe = {0};
    if (!schema_fill(packages_schema, document, &recipe, &recipes->remarks, err) ||
        !document_claim(document, str_fmt("the packages for '%s'", strv_join(recipe.when, " and ")),
                        &recipes->claims, err))
        return false;
    PUSH(recipes->packages, recipe);
    return true;
}

/* For a recipe without a name. Its schema then says what is wrong: often a misspelt key. */
static const char *likeliest_name(const struct document *document)
{
    if (document_find(document, "toolkit", "licence"))
        return "cuda";
    return document_find(document, "distro", "manager") ? "packages" : "pocl";
}

bool recipes_add(struct recipes *recipes, const struct document *document, struct error *err)
{
    const struct entry *entry = document_find(document, "recipe", "name");
    const struct entry name = entry ? *entry : (struct entry){.value = likeliest_name(document)};
    if (str_eq(name.value, "cuda"))
        return add_cuda(recipes, document, err);
    if (str_eq(name.value, "packages"))
        return add_packages(recipes, document, err);
    if (str_eq(name.value, "pocl"))
        return add_pocl(recipes, document, err);
    error_set(err, ERROR_INPUT, str_suggest(name.value, STRV("pocl", "cuda", "packages")),
              "'%s' is not a kind of recipe", name.value);
    return document_blame(document, name.line, err);
}
