#include "submission/submission.h"
#include "support/support.h"

static const char *const exercises[] = {"countdown", "linked-stack", NULL};

/* "path: text" of licz.c, or the error's code and message. */
static const char *find_at(const char *location, const char *revision)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) work = submission_open(location, revision, &error);
    const char *const names[] = {"licz.c", NULL};
    g_autoptr(FileSet) files =
        work ? submission_find(work, "countdown", names, exercises, &error) : NULL;
    if (!files)
        return format("%d %s", error_code(error), error->message);
    return format("%s: %s", fileset_at(files, 0)->path, fileset_at(files, 0)->text);
}

/* A folder and its commit must give the same answer. */
static const char *find_in(const char *folder)
{
    const char *found = find_at(folder, NULL);
    commit_all(folder);
    ck_assert_str_eq(find_at(format("file://%s", test_path(folder)), NULL), found);
    return found;
}

START_TEST(the_file_in_its_place_wins)
{
    write_file("w/countdown/licz.c", "mine");
    write_file("w/old/licz.c", "old");
    ck_assert_str_eq(find_in("w"), "countdown/licz.c: mine");
}
END_TEST

START_TEST(a_misplaced_file_is_taken)
{
    static const char *const paths[] = {"licz.c", "Countdown/LICZ.C", "zadanie 1/countdown/licz.c",
                                        "ćwiczenie [1]*/Licz.c"};
    write_file(format("w/%s", paths[_i]), "mine");
    write_file("w/main", "a binary");
    ck_assert_str_eq(find_in("w"), format("%s: mine", paths[_i]));
}
END_TEST

START_TEST(copies_must_agree)
{
    write_file("w/new/licz.c", "a\nb\n");
    write_file("w/old/licz.c", "a\r\nb\r\n");
    ck_assert_str_eq(find_in("w"), "new/licz.c: a\nb\n");
    write_file("w/old/licz.c", "a\n");
    assert_matches(find_in("w"), "^1 .*several files could be it: new/licz.c, old/licz.c");
}
END_TEST

START_TEST(another_exercises_file_is_never_taken)
{
    write_file("w/hw/Linked-Stack/src/licz.c", "other");
    assert_matches(find_in("w"), "^1 countdown/licz.c is missing.*another exercise's folder");
    write_file("linked-stack/licz.c", "other");
    assert_matches(find_at("linked-stack", NULL), "^1 .*another exercise's folder");
}
END_TEST

START_TEST(revisions_and_edits)
{
    write_file("a b/countdown/licz.c", "first");
    commit_all("a b");
    must_run("cd 'a b' && git tag -am due due && git branch -m trunk");
    write_file("a b/countdown/licz.c", "second");
    commit_all("a b");
    write_file("a b/countdown/licz.c", "edited");
    ck_assert_str_eq(find_at("a b", NULL), "countdown/licz.c: edited");
    ck_assert_str_eq(find_at("a b", "HEAD~1"), "countdown/licz.c: first");
    ck_assert_str_eq(find_at("a b/countdown", "due"), "licz.c: first");
    ck_assert_str_eq(find_at(format("file://%s/a%%20b", test_path(".")), NULL),
                     "countdown/licz.c: second");
    assert_matches(find_at("a b", "nope"), "^2 .*no branch, tag or commit `nope`");
    assert_matches(find_at("absent", NULL), "^2 cannot open absent");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_file_in_its_place_wins);
    tcase_add_loop_test(tests, a_misplaced_file_is_taken, 0, 4);
    tcase_add_test(tests, copies_must_agree);
    tcase_add_test(tests, another_exercises_file_is_never_taken);
    tcase_add_test(tests, revisions_and_edits);
}
