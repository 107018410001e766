#include "builtins/batch.h"
#include "unit.h"

#include <float.h>
#include <math.h>
#include <string.h>

static struct device full_device(void)
{
    return (struct device){
        .extensions = STRV("cl_khr_fp64", "cl_khr_fp16", "cl_khr_int64_base_atomics"),
        .float_denormals = true,
        .half_denormals = true,
    };
}

/* The first whose title matches. */
static struct overload overload_in(overload_list list, const char *glob)
{
    FOR_EACH (overload, list)
        if (str_glob(overload_title(overload), glob))
            return *overload;
    fail_msg("no overload is %s", glob);
    return list.items[0];
}

static struct overload named(const char *glob)
{
    static overload_list all;
    if (!all.count)
        all = overloads_list(true);
    return overload_in(all, glob);
}

static struct answer expect_on(const struct device *device, const struct overload *overload,
                               const real *arguments)
{
    const struct points points = {1, {&arguments[0], &arguments[1], &arguments[2]}};
    assert_int_equal(overload->width, 1);
    return judge_expect(overload, device, &points, 0, 0);
}

static bool accepts(const char *title, real x, real y, real result)
{
    const struct device device = full_device();
    const struct overload overload = named(title);
    const struct answer answer = expect_on(&device, &overload, (const real[]){x, y, 0});
    return judge_accepts(&overload, &answer, result);
}

TEST(numbers_have_the_bits_of_their_types)
{
    static const struct {
        real value;
        uint64_t bits;
        enum type_id type;
    } cases[] = {
        {1, 0x3C00, TYPE_HALF},
        {-65504, 0xFBFF, TYPE_HALF},
        {0x1p-24, 1, TYPE_HALF},
        {0x1p-14, 0x400, TYPE_HALF},
        {INFINITY, 0x7C00, TYPE_HALF},
        {-0.0, 0x80000000, TYPE_FLOAT},
        {0x1p-133, 0x10000, TYPE_FLOAT},
        {DBL_MAX, 0x7FEFFFFFFFFFFFFF, TYPE_DOUBLE},
        {-128, 0x80, TYPE_CHAR},
        {-0x1p63, 0x8000000000000000, TYPE_LONG},
        {0x1p64L - 1, UINT64_MAX, TYPE_ULONG},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(number_bits(&types[cases[i].type], cases[i].value), cases[i].bits);
        assert_true(number_from_bits(&types[cases[i].type], cases[i].bits) == cases[i].value);
    }
    assert_int_equal(number_bits(&types[TYPE_FLOAT], NAN), 0x7FC00000);
    assert_true(isnan(number_from_bits(&types[TYPE_HALF], 0xFC01)));
}

TEST(the_references_give_what_the_specification_says)
{
    static const struct {
        const char *title;
        real arguments[MOST_ARGUMENTS];
        real right;
    } cases[] = {
        {"tgamma(float)", {0.5}, 0x1.c5bf8ap0},
        {"rint(float)", {2.5}, 2},
        {"sqrt(float)", {0x1p-133}, 0x1.6a09e6p-67},
        {"length(float)", {0x1p64}, 0x1p64},
        {"operator+(double, double)", {1, 0x1.0000000000001p-53}, 0x1.0000000000001p0},
        {"fma(float, *", {0x1.000002p0, 0x1.000002p0, -0x1.000004p0}, 0x1p-46},
        {"sinpi(float)", {-3}, -0.0},
        {"sinpi(double)", {0x1p50 + 1.5}, -1},
        {"cospi(float)", {-1.5}, 0},
        {"tanpi(float)", {1}, -0.0},
        {"tanpi(float)", {1.5}, -INFINITY},
        {"atan2pi(float, float)", {-0.0, -1}, -1},
        {"powr(float, float)", {1, INFINITY}, NAN},
        {"powr(float, float)", {-0.0, -1}, INFINITY},
        {"rootn(double, int)", {-0x1p-999 * 27, 3}, -0x3p-333},
        {"rootn(float, int)", {-4, 2}, NAN},
        {"fract(float)", {-0x1p-100}, 0x1.fffffep-1},
        {"fract(half)", {-INFINITY}, -0.0},
        {"frexp(float)'s exponent*", {0x1p-149}, -148},
        {"remquo(float, float)'s*", {-1001.5, 1}, -106},
        {"lgamma_r(float)'s sign*", {-0.5}, -1},
        {"nextafter(half, half)", {0, -1}, -0x1p-24},
        {"nextafter(float, float)", {-INFINITY, 0}, -FLT_MAX},
        {"maxmag(float, float)", {-3, 2}, -3},
        {"minmag(float, float)", {NAN, 2}, 2},
        {"normalize(float)", {-INFINITY}, -1},
        {"isnormal(half)", {0x1p-15}, 0},
        {"rotate(ulong, ulong)", {0x1p63L + 1, 65}, 3},
        {"rotate(char, char)", {1, -1}, -128},
        {"mul_hi(ulong, ulong)", {0x1p64L - 1, 0x1p64L - 1}, 0x1p64L - 2},
        {"mul_hi(long, long)", {-1, 1}, -1},
        {"mad_sat(ulong, *", {0x1p64L - 1, 0x1p64L - 1, 5}, 0x1p64L - 1},
        {"mad_sat(long, *", {0x1p62, 2, -2}, 0x1p63L - 2},
        {"hadd(int, int)", {-1, -2}, -2},
        {"abs_diff(long, long)", {-0x1p63, 0x1p63L - 1}, 0x1p64L - 1},
        {"clz(short)", {1}, 15},
        {"upsample(char, uchar)", {-1, 2}, -254},
        {"select(int, int, uint)", {1, 2, 4}, 2},
        {"atomic_max(uint, uint) in local*", {3, 0xFFFFFFFF}, 0xFFFFFFFF},
        {"atom_dec(ulong) in*", {0}, 0x1p64L - 1},
        {"convert_uchar_sat_rte(float)", {2.5}, 2},
        {"convert_int_sat(float)", {NAN}, 0},
        {"convert_long_sat_rtp(double)", {0x1p63}, 0x1p63L - 1},
        {"convert_uchar(int)", {-1}, 255},
        {"convert_float_rtn(int)", {-0x1000001}, -0x1000002},
        {"convert_float_rtz(double)", {1e300}, FLT_MAX},
        {"vstore_half(float)*", {65520}, INFINITY},
        {"vstore_half_rte(float)*", {0x1p-25}, 0},
        {"vstore_half_rtp(double)*", {-1e9}, -65504},
    };
    const struct device device = full_device();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct overload overload = named(cases[i].title);
        const struct type *type = overload_result(&overload).type;
        const struct answer answer = expect_on(&device, &overload, cases[i].arguments);
        assert_false(answer.undefined);
        assert_string_equal(str_fmt("%s %s", cases[i].title, number_text(type, answer.right)),
                            str_fmt("%s %s", cases[i].title, number_text(type, cases[i].right)));
    }
}

TEST(a_result_may_be_as_far_off_as_its_limit_and_no_further)
{
    assert_true(accepts("sqrt(float)", 9, 0, 3 + 0x3p-22));
    assert_false(accepts("sqrt(float)", 9, 0, 3 + 0x4p-22));
    assert_false(accepts("sqrt(float)'s correctly*", 9, 0, 3 + 0x1p-22));
    assert_false(accepts("sqrt(double)", 9, 0, 3 + 0x1p-51));
    assert_true(accepts("exp2(half)", -24, 0, 0x3p-24));
    assert_false(accepts("exp2(half)", -24, 0, 0x4p-24));
    assert_true(accepts("hypot(float, float)", FLT_MAX, 1, INFINITY));
    assert_false(accepts("length(float)", 0x1p64, 0, INFINITY));
    assert_false(accepts("log(float)", 0, 0, -FLT_MAX));
    assert_false(accepts("log(float)", 2, 0, NAN));
    assert_false(accepts("log(float)", -2, 0, 0));
}

TEST(a_zero_needs_its_sign_only_where_that_is_defined)
{
    assert_false(accepts("sin(float)", -0.0, 0, 0));
    assert_false(accepts("rint(float)", -0.25, 0, 0));
    assert_true(accepts("fmax(float, float)", -0.0, 0, -0.0));
    assert_true(accepts("tgamma(float)", -65520.5, 0, 0));
}

TEST(what_is_undefined_is_not_judged)
{
    assert_true(accepts("convert_int(float)", NAN, 0, 7));
    assert_true(accepts("convert_int(float)", 0x1p31, 0, 7));
    assert_false(accepts("convert_int(float)", -0x1p31, 0, 7));
    assert_true(accepts("mul24(int, int)", 0x1p23, 1, 7));
    assert_true(accepts("ilogb(float)", 0, 0, 1 - 0x1p31));
    assert_true(accepts("half_sqrt(float)", 0x1p-133, 0, 0));
    assert_false(accepts("sqrt(float)", 0x1p-133, 0, 0));
    const struct overload root = named("sqrt(float)");
    assert_true(expect_on(&(struct device){0}, &root, (const real[]){0x1p-133, 0, 0}).undefined);
}

TEST(an_overload_runs_only_where_the_device_lists_what_it_needs)
{
    const struct device full = full_device();
    const strv titles = STRV("exp(half)", "convert_double(int)", "atom_add(long, long) in*");
    FOR_EACH (title, titles) {
        const struct overload overload = named(*title);
        assert_true(overload_is_listed(&overload, &full));
        assert_false(overload_is_listed(&overload, &(struct device){0}));
    }
    const struct overload stored = named("vstore_half(float)*");
    const struct overload exact = named("sqrt(float)'s correctly*");
    assert_true(overload_is_listed(&stored, &(struct device){0}));
    assert_false(overload_is_listed(&exact, &full));
}

TEST(every_install_calls_what_pocl_as_released_gets_wrong)
{
    static const struct {
        const char *title;
        real x, y;
    } calls[] = {
        {"tgamma(float)", 0.5, 0},
        {"rint(float)", 2.5, 0},
        {"convert_uchar_sat_rte(float)", 2.5, 0},
        {"rotate(long, long)", 3, 2},
        {"rotate(ulong, ulong)", 3, 2},
        {"atomic_max(uint, uint) in local memory", 3, 0xFFFFFFFF},
        {"sqrt(float)", 0x1p-133, 0},
        {"length(float)", 0x1p64, 0},
        {"half_exp(float)", 1, 0},
        {"lgamma_r(float)*", 1, 0},
        {"isnan(half)", 1, 0},
        {"rsqrt(half)", 1, 0},
        {"vstore3(half3)*", 1, 0},
        {"exp(half)", 1, 0},
        {"printf(\"%5d\", 10)", 0, 0},
    };
    const overload_list quick = overloads_list(false);
    for (size_t i = 0; i < COUNT(calls); i++) {
        const struct overload overload = overload_in(quick, calls[i].title);
        const struct points points = points_make(&overload);
        bool found = false;
        for (size_t at = 0; at < points.calls * overload.width; at++)
            found |= points.arguments[0][at] == calls[i].x && points.arguments[1][at] == calls[i].y;
        if (!found)
            fail_msg("%s is not called with %Lg", calls[i].title, calls[i].x);
    }
}

/* Of each row: a float if it takes one, as some have no limit on other types. */
static overload_list one_of_each_row(void)
{
    const overload_list all = overloads_list(true);
    overload_list some = {0};
    FOR_EACH (overload, all)
        if ((!some.count || some.items[some.count - 1].row != overload->row) &&
            (overload->type->id == TYPE_FLOAT || !(overload->row->types & FLOAT)))
            PUSH(some, *overload);
    return some;
}

TEST(each_row_fails_until_the_device_gives_the_right_values)
{
    const struct device device = full_device();
    const struct batch batch = batch_make(one_of_each_row(), &device);
    size_t judged = 0;
    strv lines = {0};
    for (size_t i = 0; i < batch.members.count; i++) {
        const struct builtin *row = batch.members.items[i].overload.row;
        judged += row->one || row->two || row->answer || row->printed;
        if (row->printed)
            PUSH(lines, batch_line(i, row->printed));
    }
    assert_in_range(judged, 200, batch.members.count);
    assert_int_equal(batch_judge(&batch, "").count, judged);
    for (size_t i = 0; i < batch.out_size; i++)
        batch.out[i] = ~batch.out[i];
    assert_list(batch_judge(&batch, strv_join(lines, "\n")), "");
}

TEST(a_wrong_result_is_named_with_its_input_and_limit)
{
    const struct device device = full_device();
    struct overload overloads[] = {named("tgamma(float)"), named("printf(\"%5d\"*")};
    const struct batch batch = batch_make((overload_list){overloads, COUNT(overloads)}, &device);
    for (size_t i = 0; i < batch.out_size; i++)
        batch.out[i] = ~batch.out[i];
    memcpy(batch.out + batch.members.items[0].result, &(float){-3.5F}, sizeof(float));
    assert_list(batch_judge(&batch, "1: [<format error>d]\n"),
                "tgamma(float) of 0.5 (0x1p-1) gives -3.5 (-0x1.cp+1) where 1.7724539 "
                "(0x1.c5bf8ap+0) is right, to within 16 ulp (wrong at 1 of 661 points)|"
                "printf(\"%5d\", 10) prints [<format error>d] where [   10] is right");
}
