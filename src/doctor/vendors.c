/* Finds the ICDs: those that the loader reads, as it reads them, and those that it misses. */
#include "base/env.h"
#include "base/fs.h"
#include "detect/icd.h"
#include "doctor/exam.h"

#include <string.h>

#define NVIDIA_LIBRARY "libnvidia-opencl.so.1"

const char *find_off_path(const struct exam *exam, const char *name)
{
    const strv dirs = str_split(
        "/usr/local/lib /usr/local/lib64 /usr/local/lib/* /usr/lib/*-linux-gnu/* /opt/*/lib "
        "/opt/*/lib64 /opt/*/opencl/lib /opt/*/lib/*-linux-gnu /opt/intel/oneapi/*/latest/lib "
        "/opt/intel/oneapi/*/*/lib /opt/intel/oneapi/*/*/lib/intel64/* "
        "/opt/intel/oneapi/*/*/linux/lib/x64 /opt/intel/oneapi/*/*/linux/compiler/lib/intel64_lin",
        " ");
    FOR_EACH (dir, dirs) {
        const char *path = root_first(&exam->root, *dir, STRV(name));
        if (path)
            return path;
    }
    return NULL;
}

/* After an upgrade, libpocl.so.2.10.0 has become libpocl.so.2.12.0, with libpocl.so.2 beside it. */
static const char *find_successor(const struct exam *exam, const char *library)
{
    const strv stem = str_match(path_base(library), "^([^*?[]+\\.so)(\\.[0-9]+)?(\\.[0-9.]+)?$");
    if (!stem.count)
        return NULL;
    const char *major = str_fmt("%s%s", stem.items[1], stem.items[2]);
    if (!strchr(library, '/'))
        return root_library(&exam->root, major) ?: find_off_path(exam, library);
    return root_first(&exam->root, path_dir(library),
                      STRV(major, str_fmt("%s.*", major), str_fmt("%s.*", stem.items[1])));
}

/* What its writer meant: the first line that holds anything, in any encoding of ASCII. */
static const char *meaning_of(struct text text)
{
    char *plain = arena_alloc(text.size + 1);
    const bool wide = str_starts(text.bytes, "\xFF\xFE") || str_starts(text.bytes, "\xFE\xFF");
    size_t length = 0;
    for (size_t i = wide ? 2 : 0; i < text.size; i++)
        if (text.bytes[i])
            plain[length++] = text.bytes[i];
    const char *spaced = str_replace(str_replace(plain, "\xEF\xBB\xBF", ""), "\xC2\xA0", " ");
    const strv lines = str_split(spaced, "\r\n");
    FOR_EACH (line, lines)
        if (*str_trim(*line) && *str_trim(*line) != '#')
            return str_unquote(str_trim(*line));
    return "";
}

/* ocl-icd takes the first line. Khronos's loader takes all but one line end. */
static const char *flaw_of(const struct exam *exam, struct text text, const char *meant)
{
    const bool whole = exam->loader && str_eq(exam->loader->kind, "khronos");
    const size_t end = strlen(text.bytes) - str_ends(text.bytes, "\n");
    const char *taken = str_ndup(text.bytes, whole ? end : strcspn(text.bytes, "\n"));
    if (!*meant || str_eq(taken, meant) || root_library(&exam->root, taken))
        return NULL;
    if (memchr(text.bytes, 0, text.size))
        return "it is saved as UTF-16";
    if (str_starts(taken, "\xEF\xBB\xBF"))
        return "it starts with a byte order mark";
    if (strchr(taken, '\r'))
        return "it has a Windows line end (CR)";
    if (strchr(taken, '\n') || !str_has(taken, meant))
        return "it has more than the one line";
    return "it has blanks or quotes around the library's name";
}

static struct vendor *add_library(struct exam *exam, enum vendor_origin origin, const char *name,
                                  const char *library)
{
    struct vendor *vendor = NEW(struct vendor);
    const char *own = exam->request->own.prefix;
    *vendor = (struct vendor){.origin = origin, .name = name, .library = library};
    vendor->path = root_library(&exam->root, library);
    vendor->own = own && (path_is_under(library, STRV(own)) ||
                          (*library == '/' && path_is_under(path_real(library), STRV(own))));
    if (!vendor->path && !vendor->own)
        vendor->successor = find_successor(exam, library);
    PUSH(exam->vendors, vendor);
    return vendor;
}

static void add_file(struct exam *exam, enum vendor_origin origin, const char *file)
{
    struct text text = {"", 0};
    struct error err = {.message = "it is a link to nothing"};
    const char *host_path = root_host_path(&exam->root, file);
    const bool read = host_path && fs_read(host_path, &text, &err);
    struct vendor *vendor = add_library(exam, origin, file, meaning_of(text));
    vendor->file = file;
    /* In a store that was moved, it names a library that is no longer there. */
    const char *own = exam->request->own.entry;
    vendor->own |= own && host_path && str_eq(path_real(host_path), path_real(own));
    vendor->unreadable = read ? NULL : err.message;
    vendor->flaw = flaw_of(exam, text, vendor->library);
}

static void add_folder(struct exam *exam, enum vendor_origin origin, const char *dir)
{
    const strv names = icd_names(root_host_path(&exam->root, dir));
    FOR_EACH (name, names)
        add_file(exam, origin, path_join(dir, *name));
}

static const struct conda *conda_of_loader(const struct exam *exam)
{
    FOR_EACH (conda, exam->condas)
        if (exam->loader && path_is_under(exam->loader->path, STRV(conda->prefix)))
            return conda;
    return NULL;
}

static strv usual_folders(struct exam *exam, bool khronos)
{
    if (exam->request->vendors)
        return STRV(exam->request->vendors);
    if (!khronos && env_value("OPENCL_VENDOR_PATH")) {
        exam->redirect = "OPENCL_VENDOR_PATH";
        return STRV(path_absolute(env_value(exam->redirect)));
    }
    const struct conda *conda = exam->loader_conda;
    if (!conda)
        return STRV(SYSTEM_VENDORS);
    return strv_concat(STRV(conda->vendors),
                       root_glob(&exam->root, path_join(conda->vendors, "*[!d]")));
}

/* For ocl-icd the variable may also name one .icd, or one library. */
static void follow_variable(struct exam *exam, const char *value, bool khronos)
{
    const char *usual = path_join(exam->folders.items[0], value);
    exam->redirect = "OCL_ICD_VENDORS";
    exam->folders = (strv){0};
    if (!*value)
        return;
    if (khronos || fs_is_dir(root_host_path(&exam->root, path_absolute(value))))
        exam->folders = STRV(path_absolute(value));
    else if (str_ends(value, ".icd") && !strchr(value, '/') && root_has(&exam->root, usual))
        add_file(exam, ORIGIN_READ, usual);
    else if (str_ends(value, ".icd") && root_has(&exam->root, path_absolute(value)))
        add_file(exam, ORIGIN_READ, path_absolute(value));
    else if (root_library(&exam->root, value))
        add_library(exam, ORIGIN_READ, exam->redirect, value);
}

static bool is_known(const struct exam *exam, const char *library)
{
    bool known = false;
    FOR_EACH (vendor, exam->vendors)
        known = known || str_eq((*vendor)->library, library);
    return known;
}

void vendors_gather(struct exam *exam)
{
    const bool khronos = exam->loader && str_eq(exam->loader->kind, "khronos");
    const strv extras = str_split(khronos ? env_value("OCL_ICD_FILENAMES") : NULL, ":");
    FOR_EACH (library, extras)
        add_library(exam, ORIGIN_READ, "OCL_ICD_FILENAMES", *library);
    exam->loader_conda = conda_of_loader(exam);
    exam->folders = usual_folders(exam, khronos);
    /* ocl-icd takes an empty value for none. Khronos's loader then reads no folder. */
    const char *value = env_get(env_current(), "OCL_ICD_VENDORS");
    if (value && (*value || khronos) && !exam->request->vendors)
        follow_variable(exam, value, khronos);
    FOR_EACH (dir, exam->folders)
        add_folder(exam, ORIGIN_READ, *dir);
    const struct own_install *own = &exam->request->own;
    if (own->prefix && !own->problem && !is_known(exam, str_trim(fs_text(own->entry) ?: "")))
        add_file(exam, ORIGIN_OWN, own->entry);
}

static strv stray_folders(const struct exam *exam)
{
    strv patterns = STRV("/usr/local", "/usr", "/usr/local/*", "/opt/*", "/opt/*/install");
    const char *home = env_value("HOME");
    if (home)
        patterns = strv_concat(patterns, STRV(path_join(home, ".local"), path_join(home, "*"),
                                              path_join(home, "*pocl*/*"),
                                              path_join(home, "*pocl*/build/*")));
    strv dirs = STRV("/etc/OpenCL", "/etc/OpenCL/vendor", "/etc/opencl/vendors");
    FOR_EACH (pattern, patterns) {
        const strv prefixes = root_glob(&exam->root, *pattern);
        FOR_EACH (prefix, prefixes)
            if (!root_has(&exam->root, path_join(*prefix, "conda-meta")))
                PUSH(dirs, path_join(*prefix, "etc/OpenCL/vendors"));
    }
    return dirs;
}

/* Only those that name a library which is there, and which nothing else names. */
static void add_unread(struct exam *exam, enum vendor_origin origin, const char *dir)
{
    const strv names = icd_names(root_host_path(&exam->root, dir));
    FOR_EACH (name, names) {
        add_file(exam, origin, path_join(dir, *name));
        struct vendor *vendor = exam->vendors.items[--exam->vendors.count];
        if (vendor->path && !is_known(exam, vendor->library))
            PUSH(exam->vendors, vendor);
    }
}

void vendors_gather_unread(struct exam *exam)
{
    add_unread(exam, ORIGIN_HIDDEN, exam->registry);
    const strv dirs = stray_folders(exam);
    FOR_EACH (dir, dirs)
        add_unread(exam, ORIGIN_STRAY, *dir);
    bool named = false;
    FOR_EACH (vendor, exam->vendors)
        named = named || ((*vendor)->path && str_has((*vendor)->library, "libnvidia-opencl"));
    if (!named && !exam->facts->wsl.version && root_library(&exam->root, NVIDIA_LIBRARY))
        add_library(exam, ORIGIN_LIBRARY, NVIDIA_LIBRARY, NVIDIA_LIBRARY);
}
