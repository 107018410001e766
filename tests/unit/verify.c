#include "unit.h"
#include "verify/ctest.h"
#include "verify/product.h"
#include "verify/sgemm.h"

TEST(ctest_lines_are_sorted_by_verdict)
{
    const struct ctest_report report = ctest_read(
        STRV("      Start  7: a", " 1/7 Test  #7: a ..........   Passed    0.10 sec",
             " 2/7 Test #18: it's/b.c ...***Failed  Required regular expression not found.",
             " 3/7 Test #19: c ..........***Skipped   0.01 sec",
             " 4/7 Test #20: d ..........***Not Run (Disabled)   0.00 sec",
             " 5/7 Test #21: e ..........***Not Run   0.00 sec",
             " 6/7 Test #22: f ..........***Exception: SegFault  0.20 sec",
             " 7/7 Test #23: g ..........***Timeout 600.00 sec"));
    assert_list(report.passed, "a");
    assert_list(report.skipped, "c|d");
    assert_list(report.failed, "it's/b.c|e|f|g");
    assert_int_equal(report.announced, 7);
}

TEST(ctest_names_some_signals_before_the_verdict)
{
    const struct ctest_report report =
        ctest_read(STRV("1/3 Test #1: a ......Subprocess aborted***Exception:   0.01 sec",
                        "2/3 Test #2: b c ...Child killed***Exception:   0.01 sec",
                        "3/3 Test #3: d ......Signal 40***Exception:   0.01 sec"));
    assert_list(report.failed, "a|b c|d");
}

TEST(the_sgemm_check_takes_rounding_and_nothing_more)
{
    enum {
        M = 5,
        N = 7,
        K = 517,
    };
    const struct product product = product_make(M, N, K);
    struct error err = {0};
    assert_false(product_check(&product, 1, &err));
    for (size_t at = 0; at < (size_t)M * N; at++) {
        product.c[at] = 0;
        for (size_t i = 0; i < K; i++)
            product.c[at] += product.a[at / N * K + i] * product.b[i * N + at % N];
    }
    assert_true(product_check(&product, 1, &err));
    /* Far less than one of its 517 terms is on average. */
    product.c[M * N - 1] += 0.005F;
    assert_false(product_check(&product, 1, &err));
    assert_has(err.message, "C[4][6]");
}

static const char *tile_for(struct device device, int n)
{
    const struct shape *shape = sgemm_shape(&device, n);
    return str_fmt("%zux%zu by %zu", shape->down * shape->quads * 4,
                   shape->across * shape->vectors * shape->width, shape->width);
}

TEST(the_sgemm_takes_the_largest_tile_that_fits_and_fills_the_device)
{
    struct device device = {
        .max_group_size = 1024, .local_bytes = 49152, .compute_units = 132, .float_width = 1};
    assert_string_equal(tile_for(device, 4096), "256x128 by 4");
    assert_string_equal(tile_for(device, 1024), "64x64 by 4");
    assert_string_equal(tile_for(device, 256), "32x32 by 4");
    device.compute_units = 20;
    assert_string_equal(tile_for(device, 1024), "256x128 by 4");
    device.max_group_size = 256;
    assert_string_equal(tile_for(device, 4096), "128x128 by 4");
    device.local_bytes = 16384;
    assert_string_equal(tile_for(device, 4096), "32x32 by 4");
    device.max_group_size = 1;
    assert_string_equal(tile_for(device, 4096), "4x4 by 4");
    device = (struct device){
        .max_group_size = 4096, .local_bytes = 1 << 18, .compute_units = 64, .float_width = 8};
    assert_string_equal(tile_for(device, 256), "128x128 by 8");
    device.float_width = 16;
    assert_string_equal(tile_for(device, 256), "128x128 by 16");
}

TEST(the_sgemm_stops_growing_well_before_windows_resets_the_gpu)
{
    assert_int_equal(sgemm_next(&(struct sgemm_rate){.n = 1024, .seconds = 0.06}), 2048);
    assert_int_equal(sgemm_next(&(struct sgemm_rate){.n = 1024, .seconds = 0.07}), 0);
    assert_int_equal(sgemm_next(&(struct sgemm_rate){.n = 4096, .seconds = 0.001}), 0);
}
