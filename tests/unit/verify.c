#include "unit.h"
#include "verify/compute.h"
#include "verify/ctest.h"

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
