/* Check's library, as far as a suite needs it here. Check's own runner wants files and fork, and
 * takes exit(0) for a pass. This one lists the tests, or runs the one asked for and ends the
 * process, so the functions that read a runner's results have nothing to do. */
#include <check.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

enum {
    MOST_FIXTURES = 16
};

typedef struct Entry {
    const TTest *test;
    int signal, exit_status, first, end;
    struct Entry *next;
} Entry;

struct TCase {
    const char *name;
    Entry *entries;
    SFun setups[MOST_FIXTURES], teardowns[MOST_FIXTURES];
    int fixture_count;
    TCase *next;
};

struct Suite {
    const char *name;
    TCase *cases;
    Suite *next;
};

struct SRunner {
    Suite *suites;
};

static const char *running_name;
static int tests_passed_over; /* by earlier runners of this program */

#define APPEND(list, item)                                                                         \
    do {                                                                                           \
        __typeof__(item) *tail = &(list);                                                          \
        while (*tail && *tail != (item))                                                           \
            tail = &(*tail)->next;                                                                 \
        *tail = (item);                                                                            \
    } while (0)

Suite *suite_create(const char *name)
{
    Suite *suite = calloc(1, sizeof *suite);
    suite->name = name;
    return suite;
}

TCase *tcase_create(const char *name)
{
    TCase *tcase = calloc(1, sizeof *tcase);
    tcase->name = name;
    return tcase;
}

void suite_add_tcase(Suite *s, TCase *tc)
{
    APPEND(s->cases, tc);
}

void _tcase_add_test(TCase *tc, const TTest *ttest, int _signal, int allowed_exit_value, int start,
                     int end)
{
    Entry *entry = malloc(sizeof *entry);
    *entry = (Entry){ttest, _signal, allowed_exit_value, start, end, NULL};
    APPEND(tc->entries, entry);
}

void tcase_add_checked_fixture(TCase *tc, SFun setup, SFun teardown)
{
    if (tc->fixture_count == MOST_FIXTURES)
        _ck_assert_failed(__FILE__, __LINE__, "A test case has too many fixtures", NULL);
    tc->setups[tc->fixture_count] = setup;
    tc->teardowns[tc->fixture_count++] = teardown;
}

/* An unchecked fixture goes round the checked ones, whichever was added first. */
void tcase_add_unchecked_fixture(TCase *tc, SFun setup, SFun teardown)
{
    tcase_add_checked_fixture(tc, NULL, NULL);
    memmove(tc->setups + 1, tc->setups, (tc->fixture_count - 1) * sizeof(SFun));
    memmove(tc->teardowns + 1, tc->teardowns, (tc->fixture_count - 1) * sizeof(SFun));
    tc->setups[0] = setup;
    tc->teardowns[0] = teardown;
}

SRunner *srunner_create(Suite *s)
{
    SRunner *runner = calloc(1, sizeof *runner);
    runner->suites = s;
    return runner;
}

void srunner_add_suite(SRunner *sr, Suite *s)
{
    if (s)
        APPEND(sr->suites, s);
}

static _Noreturn void run_test(const TCase *tcase, const Entry *entry, int iteration)
{
    running_name = entry->test->name;
    for (int i = 0; i < tcase->fixture_count; i++)
        if (tcase->setups[i])
            tcase->setups[i]();
    entry->test->fn(iteration);
    for (int i = tcase->fixture_count; i-- > 0;)
        if (tcase->teardowns[i])
            tcase->teardowns[i]();
    test_end_tidily(ENDING_SUITE_PASSED);
}

static void visit_case(const TCase *tcase)
{
    for (const Entry *entry = tcase->entries; entry; entry = entry->next) {
        for (int i = entry->first; i < entry->end; i++) {
            if (tests_passed_over++ == test.request.suite_test)
                run_test(tcase, entry, i);
            if (test.request.suite_test != SUITE_LIST)
                continue;
            (void)fprintf(test.report, "%d %d %s", entry->signal, entry->exit_status,
                          entry->test->name);
            (void)fprintf(test.report, entry->end - entry->first > 1 ? "[%d]\n" : "\n", i);
        }
    }
}

void srunner_run(SRunner *sr, const char *sname, const char *tcname,
                 enum print_output print_mode UNUSED)
{
    for (const Suite *suite = sr->suites; suite; suite = suite->next)
        for (const TCase *tcase = suite->cases; tcase; tcase = tcase->next)
            if ((!sname || strcmp(sname, suite->name) == 0) &&
                (!tcname || strcmp(tcname, tcase->name) == 0))
                visit_case(tcase);
}

void srunner_run_all(SRunner *sr, enum print_output print_mode)
{
    srunner_run(sr, NULL, NULL, print_mode);
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...)
{
    va_list arguments;
    va_start(arguments, msg);
    if (msg)
        (void)vsnprintf(test.record->text, sizeof test.record->text, msg, arguments);
    else
        COPY_TEXT(test.record->text, expr);
    va_end(arguments);
    COPY_TEXT(test.record->kind, file);
    test.record->number = line;
    test_end_here(ENDING_SUITE_FAILED);
}

const char *tcase_name(void)
{
    return running_name;
}

long stackgrade_nothing(void)
{
    return 0;
}

/* Limits and logs are the grader's business, and no test has failed while main still runs. */
#define DOES_NOTHING(name) __asm__(".globl " #name "\n.set " #name ", stackgrade_nothing");
DOES_NOTHING(_mark_point)
DOES_NOTHING(tcase_fn_start)
DOES_NOTHING(tcase_set_timeout)
DOES_NOTHING(tcase_set_tags)
DOES_NOTHING(srunner_free)
DOES_NOTHING(srunner_print)
DOES_NOTHING(srunner_ntests_run)
DOES_NOTHING(srunner_ntests_failed)
DOES_NOTHING(srunner_results)
DOES_NOTHING(srunner_failures)
DOES_NOTHING(srunner_fork_status)
DOES_NOTHING(srunner_set_fork_status)
DOES_NOTHING(srunner_set_log)
DOES_NOTHING(srunner_set_xml)
DOES_NOTHING(srunner_set_tap)
DOES_NOTHING(check_set_max_msg_size)
DOES_NOTHING(tr_rtype)
DOES_NOTHING(tr_ctx)
DOES_NOTHING(tr_msg)
DOES_NOTHING(tr_lno)
DOES_NOTHING(tr_lfile)
DOES_NOTHING(tr_tcname)
