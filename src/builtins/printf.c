/* The rows of printf. */
#include "builtins/table.h"

#define PRINTS(type, format, arguments, text)                                                      \
    ROW("printf", "T", type), .widths = SCALAR, .part = (format), .code = (arguments),             \
                              .printed = (text)

const struct builtin printf_rows[] = {
    {PRINTS(INT, "%5d", "10", "   10"), .quick = INT},
    {PRINTS(INT, "%-5d|%+d|% d|%05d", "10, 10, 10, -10", "10   |+10| 10|-0010"), .quick = INT},
    {PRINTS(INT, "%.4i|%6.3d", "12, -7", "0012|  -007")},
    {PRINTS(INT, "%hhd|%hd|100%%", "(char)-3, (short)-300", "-3|-300|100%")},
    {PRINTS(INT, "%c|%3c|%-3c", "'a', 'b', 'c'", "a|  b|c  ")},
    {PRINTS(INT, "%s|%6s|%-6s|%.2s", "\"one\", \"two\", \"three\", \"four\"",
            "one|   two|three |fo"),
     .quick = INT},
    {PRINTS(UINT, "%u|%o|%x|%X", "4294967295u, 8u, 255u, 255u", "4294967295|10|ff|FF")},
    {PRINTS(UINT, "%#o|%#x|%#06X", "8u, 255u, 255u", "010|0xff|0X00FF")},
    {PRINTS(LONG, "%ld|%lu|%lx", "-5000000000l, 18446744073709551615ul, 0x123456789aul",
            "-5000000000|18446744073709551615|123456789a")},
    {PRINTS(FLOAT, "%f|%8.2f", "1.5f, -2.25f", "1.500000|   -2.25"), .quick = FLOAT},
    {PRINTS(FLOAT, "%-6.1f|%+.0f|%#.0f|%07.2f", "0.5f, 3.0f, 3.0f, 1.25f", "0.5   |+3|3.|0001.25")},
    {PRINTS(FLOAT, "%e|%.2E", "1024.0f, 0.125f", "1.024000e+03|1.25E-01")},
    {PRINTS(FLOAT, "%g|%g|%G", "0.5f, 100000.0f, 1e10f", "0.5|100000|1E+10")},
    {PRINTS(FLOAT, "%.1a", "1.5f", "0x1.8p+0")},
    {PRINTS(DOUBLE, "%.12f", "1.0 / 3", "0.333333333333")},
    {PRINTS(INT, "%v4hld", "(int4)(1, -2, 3, -4)", "1,-2,3,-4"), .quick = INT},
    {PRINTS(INT, "%3v3hld|%d", "(int3)(1, 2, 3), 4", "  1,  2,  3|4")},
    {PRINTS(INT, "%v2hd", "(short2)(-300, 300)", "-300,300")},
    {PRINTS(UCHAR, "%#v4hhx", "(uchar4)(0xfa, 0xfb, 0xfc, 0xfd)", "0xfa,0xfb,0xfc,0xfd")},
    {PRINTS(UCHAR, "%v16hhu", "(uchar16)((uchar8)(1), (uchar8)(200))",
            "1,1,1,1,1,1,1,1,200,200,200,200,200,200,200,200")},
    {PRINTS(LONG, "%v2ld", "(long2)(-5000000000l, 1)", "-5000000000,1")},
    {PRINTS(FLOAT, "%.2v4hlf", "(float4)(1.0f, 2.5f, -3.25f, 4.0f)", "1.00,2.50,-3.25,4.00")},
    {PRINTS(FLOAT, "%.0v8hlf", "(float8)((float4)(1.0f), (float4)(2.0f))", "1,1,1,1,2,2,2,2")},
    {PRINTS(DOUBLE, "%.1v2lf", "(double2)(1.5, -2.5)", "1.5,-2.5")},
    {PRINTS(HALF, "%.1v2hf", "(half2)((half)1.5f, (half)-2.5f)", "1.5,-2.5")},
    {0},
};
