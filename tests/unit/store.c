#include "store/store.h"
#include "base/fs.h"
#include "store/changes.h"
#include "unit.h"

#include <sys/stat.h>
#include <unistd.h>

static bool publish(const char *prefix, const char *stage, struct error *err)
{
    struct receipt receipt = {.format = RECEIPT_FORMAT, .build.library = "lib/libpocl.so"};
    return store_publish(prefix, stage, &receipt, err);
}

TEST(publishing_keeps_no_special_mode)
{
    const char *stage = unit_dir();
    const char *prefix = unit_dir();
    unit_file(stage, "lib/libpocl.so.2", "library");
    assert_int_equal(chmod(path_join(stage, "lib/libpocl.so.2"), 06777), 0);
    assert_int_equal(symlink("libpocl.so.2", path_join(stage, "lib/libpocl.so")), 0);
    assert_true(store_open(prefix, &(struct error){0}) &&
                publish(prefix, stage, &(struct error){0}));
    struct stat info = {0};
    assert_int_equal(stat(path_join(prefix, "gen/1/lib/libpocl.so"), &info), 0);
    assert_int_equal(info.st_mode & 07777, 0755);
    assert_int_equal(store_current(prefix), 0);
}

TEST(publishing_follows_no_link_out_of_the_stage)
{
    const char *stage = unit_dir();
    const char *prefix = unit_dir();
    struct error err = {0};
    assert_int_equal(symlink(unit_dir(), path_join(stage, "lib")), 0);
    assert_false(publish(prefix, stage, &err));
    assert_has(err.message, "a link that leaves its folder");
    assert_int_equal(rmdir(path_join(prefix, "gen")), 0); /* it is empty */
}

TEST(the_active_generation_is_never_discarded)
{
    const char *prefix = unit_dir();
    struct error err = {0};
    assert_true(publish(prefix, unit_dir(), &err) && store_activate(prefix, unit_dir(), 1, &err));
    assert_false(store_discard(prefix, 1, &err));
    assert_true(fs_exists(path_join(prefix, "current/receipt.json")));
}

/* What releases have written must open, and lose nothing, in all later ones. */
TEST(a_receipt_of_format_1_opens_whole)
{
    struct receipt receipt = {0};
    struct error err = {0};
    json_t *stored = NULL;
    assert_true(receipt_load("tests/stored/1", &receipt, &err));
    assert_true(record_load("tests/stored/1/receipt.json", &stored, &err));
    assert_true(json_equal(stored, record_encode(&receipt_record, &receipt)));
    struct changes changes;
    assert_true(changes_load("tests/stored/1", &changes, &err));
    assert_string_equal(changes.entries.items[0].path, "/etc/OpenCL/vendors/" ICD_NAME);
}
