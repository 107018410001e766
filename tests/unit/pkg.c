#include "base/fs.h"
#include "pkg/packages.h"
#include "unit.h"

/* The owners of `file`, where the manager knows only `listed` and then prints `answer`. */
static strv owners_of(const char *file, const char *listed, const char *answer)
{
    const char *dir = unit_dir();
    unit_file(dir, "owner",
              str_fmt("for f; do [ \"$f\" != %s ] || printf '%s'; done\n", listed, answer));
    const struct manager manager = {.owner = str_fmt("sh %s/owner", dir)};
    return packages_owning(&manager, STRV(file), &(struct journal){0});
}

TEST(a_file_is_found_whether_its_package_lists_it_under_lib_or_usr_lib)
{
    assert_list(owners_of("/lib/gone.so", "/usr/lib/gone.so", "a: /usr/lib/gone.so\n"), "a");
    assert_list(owners_of("/usr/lib/gone.so", "/lib/gone.so", "a: /lib/gone.so\n"), "a");
}

TEST(each_owner_is_read_and_a_diversion_is_none)
{
    assert_list(owners_of("/f", "/f",
                          "diversion by d from: /f\nlocal diversion to: /g\n"
                          "a:amd64, a:i386, b, c: /f, g: h\n"),
                "a|b|c");
    assert_list(owners_of("/f", "/f", "a\nfile /g is not owned by any package\n"), "a");
}
