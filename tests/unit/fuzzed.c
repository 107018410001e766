#include "../fuzz/targets.h"
#include "base/fs.h"
#include "unit.h"

TEST(what_the_fuzzer_has_found_stays_mended)
{
    const char *inputs = "tests/fuzz/inputs";
    const strv targets = fs_list(inputs, "*");
    assert_true(targets.count);
    FOR_EACH (target, targets) {
        const char *dir = path_join(inputs, *target);
        const strv names = fs_list(dir, "*");
        FOR_EACH (name, names)
            fuzz_target(*target, fs_text(path_join(dir, *name)), unit_dir());
    }
}
