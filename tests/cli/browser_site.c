/* The class site and a student's report in a real browser. */
#include "support/browser.h"
#include "support/sample_class.h"

#define STUDENTS "#class tbody th a"
#define FITS "document.documentElement.scrollWidth <= innerWidth"

static void open_site(const char *page)
{
    write_sample_class();
    grade_sample_class();
    browser_open(page);
}

START_TEST(the_table_sorts_and_filters)
{
    open_site("out/site/index.html");
    assert_shown(STUDENTS, "ana|bor|cene|dora|eva|filip");
    browser_click("#headings th:first-child button");
    assert_shown(STUDENTS, "filip|eva|dora|cene|bor|ana");

    /* As numbers, and with no score last either way. */
    write_file("out/adjustments.yaml",
               "overrides:\n  - {student: dora, exercise: twice, score: 0.25, by: T, why: w}\n"
               "  - {student: bor, exercise: twice, score: 0.5, by: T, why: w}\n");
    grade_sample_class();
    browser_open("out/site/index.html");
    browser_click("#headings .number button");
    assert_shown("#class td.total", "0|0.25|0.5|2|5|–");
    browser_press("Enter");
    assert_shown(STUDENTS, "ana|cene|bor|dora|eva|filip");
    assert_shown("[aria-sort=descending]", "Total");

    browser_click("#filter");
    browser_type("ZAGAR");
    assert_shown(STUDENTS ", #shown", "1 of 6|ana");
}
END_TEST

START_TEST(failures_are_grouped_and_lead_to_the_line)
{
    open_site("out/site/index.html");
    assert_shown("#attention a", "filip");
    assert_shown(".figures dd", "6|20%|36%|1");
    assert_shown(
        "#totals [data-from='20'] b, #totals [data-from='40'] b, #totals [data-from='100'] b",
        "2|1|1");
    assert_shown("#causes summary > b", "2|1");
    browser_click("#causes .cause summary");
    assert_shown("#causes .cause a", "bor|cene");

    browser_click("#causes .cause:last-child summary");
    browser_follow("#causes .cause:last-child a");
    assert_shown("h1", "Dora Lah");
    assert_shown(".faulty", "return n ? *none : 0;");
    ck_assert_str_eq(browser_eval("document.querySelector('.faulty').dataset.line"), "4");
    assert_matches(browser_text(".faulty + .annotation"), "null pointer");
    assert_shown(".failure .tests li", "✗ three 0/1|✗ big hidden 0/2");
    browser_click(".place a");
    assert_in_page("document.querySelector(':target').matches('.annotation')");
    browser_follow("nav span a");
    assert_shown("nav, h1", "Dora Lah");
}
END_TEST

START_TEST(names_code_and_output_stay_text_on_any_screen)
{
    open_site("out/site/index.html");
    assert_shown("#class tbody tr:nth-child(2) bdi", SAMPLE_MARKUP);
    static const char *const pages[] = {"out/site/students/bor.html", "out/reports/bor.html",
                                        "out/site/index.html"};
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
        browser_open(pages[i]);
        browser_eval("for (const each of document.querySelectorAll('details')) each.open = true");
        assert_in_page("document.images.length == 0");
        if (strstr(pages[i], "bor")) {
            assert_shown("h1", SAMPLE_MARKUP);
            assert_shown(".failure > .samples mark", "6|" SAMPLE_MARKUP);
            assert_shown("[data-line='2'], [data-line='4']",
                         "int twice(int n) /* \\xFF */|if (n) puts(\"" SAMPLE_MARKUP "\");");
        }
        assert_in_page(FITS);
        browser_resize(360, 640);
        assert_in_page(FITS);
        browser_resize(1280, 720);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_table_sorts_and_filters);
    tcase_add_test(tests, failures_are_grouped_and_lead_to_the_line);
    tcase_add_test(tests, names_code_and_output_stay_text_on_any_screen);
}
