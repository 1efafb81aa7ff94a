/* The program as its users get it: from a package, and from a clone. */
#include <unistd.h>

#include "support/guide.h"
#include "support/sample_course.h"
#include "support/support.h"

#define GUIDE_EXERCISES "-e linked-stack -e trace-licz1 -e swap"

/* A shell with the package's program and nothing of the build's, which is never root's. */
static const char *as_student(void)
{
    return format("%senv -u STACKGRADE_CACHE PATH=%s:/usr/local/bin:/usr/bin:/bin REPOSITORY=%s",
                  geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups " : "",
                  test_path("root/usr/bin"), test_path("server.git"));
}

static void check_package_contents(void)
{
    assert_matches(must_run("dpkg-deb -f package/*.deb Depends"), "gcc.*libc6-dev.*check.*libgit2");
    const char *listing = must_run("dpkg-deb -c package/*.deb");
    assert_lacks(listing, "/reference/|/wrong/|secret.txt");
    assert_lacks(listing, "(?m)^\\S{7}-"); /* everybody can read everything */
    must_run(
        "cd root/usr/share && test -s man/man1/stackgrade.1* && "
        "test -s bash-completion/completions/stackgrade && "
        "test -s zsh/vendor-completions/_stackgrade && test -s doc/stackgrade/docs/student.md");
    const char *course = "root/usr/share/stackgrade/course";
    ck_assert_str_eq(run("grep -rlE '^[ -]*hidden: true' %s", course).out, "");
    /* No solution's C or assembly is there under any name. */
    ck_assert_str_eq(must_run("sums() { find \"$@\" -type f -name '*.[cs]*' -exec md5sum {} + | "
                              "cut -c-32 | sort -u; }; sums root >ours; "
                              "sums '%s/reference' -maxdepth 2 | comm -12 - ours",
                              TEST_SOURCE_DIR),
                     "");
}

START_TEST(the_package_takes_a_student_to_full_marks)
{
    must_run("cpack --config '%s/CPackConfig.cmake' -B package && dpkg-deb -x package/*.deb root",
             TEST_BINARY_DIR);
    check_package_contents();
    must_run("git init -q --bare -b main server.git");
    if (geteuid() == 0)
        must_run("chown -R 65534:65534 .");
    run_guide_under(as_student(), "docs/student.md");

    must_run("chown -R $(id -u) .");
    write_file("roster.csv", format("student,repo\nana,%s\n", test_path("server.git")));
    must_run("root/usr/bin/stackgrade batch roster.csv --out grades --course '%s' " GUIDE_EXERCISES,
             TEST_SOURCE_DIR);
    json_t *whole = parse_json(must_run("stackgrade check server.git --student ana --format json "
                                        "--course '%s' " GUIDE_EXERCISES,
                                        TEST_SOURCE_DIR));
    ck_assert_str_eq(text_at(whole, "score"), text_at(whole, "max_score"));
    assert_matches(
        must_run("awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == \"total\") n = i }"
                 " NR == 2 { print $n }' grades/grades.csv"),
        format("^%s\n$", text_at(whole, "max_score")));

    write_sample_course();
    must_run("root/usr/bin/stackgrade gradescope --course course --out a.zip && "
             "unzip -l a.zip stackgrade/grader/cli/main.c");
}
END_TEST

START_TEST(a_clone_builds_and_grades)
{
    must_run(
        "mkdir origin && cd '%s' && cp -r .gitignore CMakeLists.txt cmake grader sandbox tests "
        "exercises reference '%s'",
        TEST_SOURCE_DIR, test_path("origin"));
    commit_all("origin");
    must_run("git clone -q file://%s 'my clone' && rm -rf origin && "
             "cmake -S 'my clone' -B out -DCMAKE_BUILD_TYPE=None && "
             "cmake --build out --target stackgrade -j $(nproc)",
             test_path("origin"));
    assert_matches(must_run("mkdir work && cp -r 'my clone/reference/licz' work && "
                            "rm -rf work/licz/wrong work/licz/right && "
                            "out/stackgrade check work -e licz"),
                   "✓ licz");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_package_takes_a_student_to_full_marks);
    tcase_add_test(tests, a_clone_builds_and_grades);
}
