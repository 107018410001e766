/* What text becomes on its way to a person. */
#include "base/secret.h"
#include "base/text.h"
#include "terminal/progress.h"
#include "unit.h"

TEST(an_address_loses_its_login_and_nothing_else)
{
    static const char *const cases[][2] = {
        {"GET http://joe:pw@host/a", "GET http://host/a"},
        {"'https://token@host:8/a'", "'https://host:8/a'"},
        {"http://joe:p@w/#?@host x@y", "http://host x@y"},
        {"http://joe:12/3@host", "http://host"},
        {"http://a.b:p/w@host", "http://host"},
        {"http://a/b,socks5://joe:pw@host", "http://a/b,socks5://host"},
        {"https://host/a?v=1&X-Amz-Signature=2", "https://host/a?v=1&X-Amz-Signature="},
        {"http://127.0.0.1:80/a@b", NULL},
        {"http://[::1]:80/a@b", NULL},
        {"https://host/a@b?v=1", NULL},
        {"file:///a:b@c", NULL},
        {"joe@host wrote  http://host\tand a?key=1", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(secret_hide(cases[i][0]), cases[i][1] ?: cases[i][0]);
}

TEST(a_login_is_escaped_once)
{
    const char *escaped = "http://a%5Cb:p%40%3A%2F%23%25x%40@host/a";
    assert_string_equal(secret_escape("http://a\\b:p@:/#%x%40@host/a"), escaped);
    assert_string_equal(secret_escape(escaped), escaped);
    assert_string_equal(secret_escape("http://a.b:80/c@d"), "http://a.b:80/c@d");
}

TEST(letters_stay_and_what_steers_does_not)
{
    /* The second byte of the first letter is U+009B's own number. */
    assert_string_equal(text_printable("Û→日本 \033\t\xC2\x9B\x9B!"), "Û→日本    !");
    assert_string_equal(text_printable_json("[\n\"é\xC2\x9B\x7F\"]"), "[\n\"é\\u009B\\u007F\"]");
}

TEST(a_count_stands_apart_from_any_time)
{
    assert_string_equal(progress_tail("334 of 340", 94), " 334 of 340  1 min 34 s");
    assert_string_equal(progress_tail("334 of 340", 34), " 334 of 340   34 s");
}
