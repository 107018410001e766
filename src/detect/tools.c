#include "base/version.h"
#include "detect/elf.h"
#include "detect/parts.h"

static const char *find_tool(const struct root *root, const struct tool *tool)
{
    if (str_eq(tool->kind, "program"))
        return root_program(root, tool->name);
    strv dirs = STRV("/usr/include", "/usr/local/include", "/usr/include/*-linux-gnu");
    /* "libx.so" is for the compiler, which does not read the dynamic linker's list. */
    if (str_eq(tool->kind, "library"))
        dirs = str_ends(tool->name, ".so") ? root_link_dirs(root) : root->library_dirs;
    FOR_EACH (dir, dirs) {
        const char *path = root_first(root, *dir, STRV(tool->name));
        if (path)
            return path;
    }
    return NULL;
}

void detect_tools(const struct root *root, tool_list wanted, struct facts *facts)
{
    FOR_EACH (want, wanted) {
        struct tool tool = *want;
        tool.path = find_tool(root, &tool);
        if (tool.path && tool.ask_version)
            tool.version = version_find(root_run(root, tool.path, "--version"));
        PUSH(facts->tools, tool);
    }
}

void detect_libraries(const struct root *root, const struct detect_request *request,
                      struct facts *facts)
{
    struct root linker = *root;
    linker.library_dirs = strv_concat(request->library_folders, root->library_dirs);
    FOR_EACH (library, request->libraries) {
        const char *path = root_library(&linker, library->name);
        if (path)
            PUSH(facts->libraries, {library->name, elf_read(root_host_path(root, path)).versions});
    }
}
