#include "store/store.h"
#include "base/fs.h"
#include "store/changes.h"
#include "store/manifest.h"
#include "store/proof.h"
#include "unit.h"

#include <sys/stat.h>
#include <unistd.h>

static struct receipt stored_receipt(void)
{
    struct receipt receipt = {0};
    assert_true(receipt_load("tests/stored/1", &receipt, &(struct error){0}));
    return receipt;
}

/* Publishes the folder "top" of the stage. */
static bool publish(const char *prefix, const char *stage, struct error *err)
{
    struct receipt receipt = stored_receipt();
    /* The record that store_open() starts, without its lock. */
    return changes_add(prefix, &(struct changes){0}, err) &&
           store_publish(prefix, (struct stage){stage, "top"}, &receipt, err);
}

static const char *new_stage(void)
{
    const char *stage = unit_dir();
    unit_file(stage, "top/lib/libpocl.so.2", "library");
    return stage;
}

static struct store read_store(const char *prefix)
{
    struct store store;
    assert_true(store_read(prefix, &store, &(struct error){0}));
    return store;
}

static void install(const char *prefix, const char *vendors)
{
    struct error err = {0};
    assert_true(publish(prefix, new_stage(), &err) &&
                store_activate(prefix, vendors, read_store(prefix).pending, &err) &&
                store_prune(prefix, &err));
}

TEST(publishing_keeps_no_special_mode)
{
    const char *stage = new_stage();
    const char *prefix = unit_dir();
    assert_int_equal(chmod(path_join(stage, "top/lib/libpocl.so.2"), 06777), 0);
    assert_int_equal(symlink("libpocl.so.2", path_join(stage, "top/lib/libpocl.so")), 0);
    assert_true(store_open(prefix, 0, &(struct error){0}) &&
                publish(prefix, stage, &(struct error){0}));
    struct stat info = {0};
    assert_int_equal(stat(path_join(prefix, "gen/1/lib/libpocl.so"), &info), 0);
    assert_int_equal(info.st_mode & 07777, 0755);
    assert_int_equal(read_store(prefix).current, 0);
}

TEST(publishing_follows_no_link_out_of_the_stage)
{
    const char *secret = unit_dir();
    unit_file(secret, "lib/key", "secret");
    const strv links = STRV("top", "top/lib", "top/lib/key");
    FOR_EACH (link, links) {
        const char *stage = new_stage();
        const char *prefix = unit_dir();
        struct error err = {0};
        assert_true(fs_remove(path_join(stage, *link), &err));
        assert_int_equal(symlink(str_replace(*link, "top", secret), path_join(stage, *link)), 0);
        assert_false(publish(prefix, stage, &err));
        assert_has(err.message, path_join(stage, *link));
        assert_true(store_settle(prefix, &err));
        assert_int_equal(rmdir(path_join(prefix, "gen")), 0); /* it is empty */
    }
}

TEST(publishing_refuses_a_pipe_and_does_not_wait_on_it)
{
    const char *stage = new_stage();
    struct error err = {0};
    assert_int_equal(mkfifo(path_join(stage, "top/pipe"), 0600), 0);
    assert_false(publish(unit_dir(), stage, &err));
    assert_has(err.message, "pipe is a special file");
}

TEST(a_generation_that_never_became_active_goes_and_the_active_one_stays)
{
    const char *prefix = unit_dir();
    struct error err = {0};
    install(prefix, unit_dir());
    assert_true(publish(prefix, new_stage(), &err));
    assert_int_equal(read_store(prefix).generations.count, 1);
    assert_true(store_settle(prefix, &err));
    assert_list(fs_list(path_join(prefix, "gen"), "*"), "1");
}

TEST(three_generations_are_kept_and_the_way_back_is_among_them)
{
    const char *prefix = unit_dir();
    const char *vendors = unit_dir();
    for (int i = 0; i < 4; i++)
        install(prefix, vendors);
    assert_list(fs_list(path_join(prefix, "gen"), "*"), "2|3|4");
    assert_true(store_roll_back(prefix, vendors, 2, &(struct error){0}));
    install(prefix, vendors);
    assert_list(fs_list(path_join(prefix, "gen"), "*"), "2|4|5");
    const struct store store = read_store(prefix);
    assert_int_equal(store_previous(&store)->number, 2);
}

TEST(removing_follows_no_link_and_takes_only_what_is_its_own)
{
    const char *prefix = unit_dir();
    const char *outside = unit_dir();
    struct error err = {0};
    install(prefix, unit_dir());
    install(prefix, unit_dir());
    unit_file(outside, "pocl.icd", "precious");
    unit_file(prefix, "notes.txt", "precious");
    unit_file(prefix, "gen/2024/notes.txt", "precious");
    assert_true(fs_remove(path_join(prefix, "gen/1"), &err));
    const strv links = STRV("gen/1", "gen/2/out", "gen/.old", "gen/.new");
    FOR_EACH (link, links)
        assert_int_equal(symlink(outside, path_join(prefix, *link)), 0);
    assert_true(store_remove(prefix, &err));
    assert_list(fs_list(outside, "*"), "pocl.icd");
    assert_list(fs_list(prefix, "*"), "gen|notes.txt");
    assert_list(fs_list(path_join(prefix, "gen"), "*"), "2024");
}

TEST(a_store_that_leads_elsewhere_is_refused)
{
    const char *prefix = unit_dir();
    struct error err = {0};
    assert_int_equal(symlink(unit_dir(), path_join(prefix, "gen")), 0);
    assert_false(store_remove(prefix, &err));
    assert_has(err.message, "gen is a link");
    prefix = unit_dir();
    unit_file(prefix, CHANGES_NAME, "{\"format\": 1, \"entries\": [{\"path\": \"/no/entry\"}]}");
    struct changes changes;
    assert_true(changes_load(prefix, &changes, &err));
    assert_has(changes.damage, "is damaged");
    assert_int_equal(changes.entries.count, 0);
}

TEST(a_failure_gives_way_only_to_a_run_of_its_own_weight)
{
    const struct failure none = {0};
    for (long weight = WEIGHT_QUICK; weight <= WEIGHT_ALL; weight++) {
        const struct failure old = {"old", weight};
        for (enum weight run = WEIGHT_QUICK; run <= WEIGHT_ALL; run++) {
            const struct failure found = {"new", run};
            assert_ptr_equal(failure_after(old, run, none).why, run < weight ? old.why : NULL);
            assert_string_equal(failure_after(old, WEIGHT_NONE, found).why,
                                run < weight ? "old" : "new");
        }
    }
}

TEST(a_users_file_without_weights_keeps_its_failure_and_claims_no_suite)
{
    const char *dir = unit_dir();
    unit_file(dir, "verified.json",
              "{\"format\": 1, \"stores\": [{\"prefix\": \"/p\", \"generation\": 1, \"created\": "
              "\"then\", \"time\": \"later\", \"broken\": \"why\"}]}");
    const struct generation generation = {.number = 1, .receipt.created = "then"};
    const struct proof proof = proof_of(path_join(dir, "verified.json"), "/p", &generation);
    assert_string_equal(proof.broken.why, "why");
    assert_int_equal(proof.broken.weight, WEIGHT_SUITE);
    assert_false(proof.suite_passed);
}

/* `now` may have more members than `stored`, and nothing else may differ. */
static void assert_holds(json_t *now, json_t *stored)
{
    const char *key = NULL;
    size_t index = 0;
    json_t *value = NULL;
    assert_non_null(now);
    assert_int_equal(json_array_size(now), json_array_size(stored));
    json_array_foreach (stored, index, value)
        assert_holds(json_array_get(now, index), value);
    json_object_foreach (stored, key, value)
        assert_holds(json_object_get(now, key), value);
    assert_true(json_is_object(stored) || json_is_array(stored) || json_equal(now, stored));
}

/* What releases have written must open, and lose nothing, in all later ones. */
TEST(the_files_of_format_1_open_whole)
{
    const struct receipt receipt = stored_receipt();
    struct changes changes;
    struct error err = {0};
    json_t *stored = NULL;
    assert_true(record_load("tests/stored/1/receipt.json", &stored, &err));
    assert_holds(record_encode(&receipt_record, &receipt), stored);
    const strv stores = STRV("tests/stored/1", "tests/stored/1/repaired");
    FOR_EACH (prefix, stores) {
        assert_true(changes_load(*prefix, &changes, &err));
        assert_true(record_load(path_join(*prefix, CHANGES_NAME), &stored, &err));
        assert_holds(record_encode(&changes_record, &changes), stored);
    }
}

TEST(the_manifest_and_the_receipt_of_an_archive_of_format_1_open_whole)
{
    const char *top = "tests/stored/1/clsetup-archive";
    struct manifest manifest = {0};
    struct receipt receipt = {0};
    struct error err = {0};
    json_t *stored = NULL;
    assert_true(record_load(path_join(top, ARCHIVE_MANIFEST), &stored, &err) &&
                record_decode(&manifest_record, stored, &manifest, &err));
    assert_holds(record_encode(&manifest_record, &manifest), stored);
    assert_true(record_load(path_join(top, ARCHIVE_RECEIPT), &stored, &err) &&
                receipt_load(path_join(top, ARCHIVE_GENERATION), &receipt, &err));
    assert_holds(record_encode(&receipt_record, &receipt), stored);
}
