#include "base/fs.h"
#include "base/record.h"
#include "unit.h"

#include <stdlib.h>

static VEC(struct CMUnitTest) tests;
static strv dirs;

void unit_add(const char *name, CMUnitTestFunction test)
{
    PUSH(tests, {.name = name, .test_func = test});
}

const char *unit_dir(void)
{
    const char *dir = mkdtemp(str_dup("/tmp/clsetup-unit-XXXXXX"));
    assert_non_null(dir);
    PUSH(dirs, dir);
    return dir;
}

void unit_file(const char *dir, const char *name, const char *text)
{
    struct error err = {0};
    const char *path = path_join(dir, name);
    assert_true(fs_mkdirs(path_dir(path), &err) && fs_write(path, text, &err));
}

int main(void)
{
    record_init();
    const int failed = _cmocka_run_group_tests("unit", tests.items, tests.count, NULL, NULL);
    FOR_EACH (dir, dirs)
        fs_remove(*dir, &(struct error){0});
    return failed != 0;
}
