/* A student whose work is past a limit costs the class little, and hears why. */
#include "support/class.h"

/* A sanitized build cannot start under a limit on its address space. */
#ifdef __SANITIZE_ADDRESS__
#define CAPS "ulimit -t 60"
#else
#define CAPS "ulimit -t 10 && ulimit -v 400000"
#endif
#define GIT "git -c user.name=A -c user.email=a@example.org "

static const char *const cases[][2] = {
    {"mkdir -p vast/one && truncate -s 20G vast/one/answers.txt", "too large: it has 20 GiB"},
    {"mkdir -p vast/$(yes d | head -200 | tr '\\n' /)", "more than 32 deep"},
    {"truncate -s 5G ../zeros && tar cSzf vast.tar.gz -C .. zeros", "limit of 512"},
    /* Ten to the 40th folders. */
    {"git init -q vast && cd vast && tree=$(git mktree </dev/null) && for i in $(seq 40); do "
     "tree=$(for j in $(seq 10); do printf '040000 tree %s\\t%s\\n' $tree $j; done | git mktree); "
     "done && git update-ref HEAD $(" GIT "commit-tree -m Vast $tree)",
     "Only 100,000 files"},
    /* Every late day has a deadline to look before. */
    {"git init -qb main vast && seq 30000 | awk '{ print \"commit refs/heads/main\\ncommitter A "
     "<a@example.org>\", 1700000000 + $1, \"+0000\\ndata 0\" }' | git -C vast fast-import --quiet",
     "one/answers.txt is missing"},
    {"mkdir -p vast/one && yes 'q1 = <7>' | head -c 1M >vast/one/answers.txt", "q1"},
    {"mkdir -p vast/one && { echo -n 'q1 = '; yes '<' | tr -d '\\n'; } | head -c 1M "
     ">vast/one/answers.txt",
     "q1"},
};

START_TEST(vast_work_takes_little_time_memory_and_room)
{
    write_class_course("due: 2020-03-27, late_days: 300");
    write_answers("ana", "one", 5);
    must_run("cd class && %s", cases[_i][0]);
    must_run(CAPS " && stackgrade batch class --course course --out out");
    assert_matches(grades_row("ana"), "^5,0,5,");
    assert_matches(grades_row("vast"), "^0,0,0,graded");
    assert_matches(read_file("out/reports/vast.txt"), cases[_i][1]);
    ck_assert_str_eq(must_run("find out/reports out/site -size +200k"), "");
}

START_TEST(work_that_is_never_read_to_its_end_stops_nobody_else)
{
    write_class_course(NULL);
    hand_in("ana", "one", 5, NULL);
    hand_in("bob", "one", 5, NULL);
    must_run("cd class/ana/.git && rm -r refs/heads/* && mkfifo packed-refs");
    Outcome outcome = batch_with("-j 1 --fetch-timeout 3");
    ck_assert_int_eq(outcome.status, 3);
    assert_matches(grades_row("ana"), "^,,,.*did not end");
    ck_assert_str_eq(grades_row("bob"), "5,0,5,graded");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, work_that_is_never_read_to_its_end_stops_nobody_else);
    tcase_add_loop_test(tests, vast_work_takes_little_time_memory_and_room, 0, G_N_ELEMENTS(cases));
}
