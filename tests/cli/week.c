/* Deadlines, adjustments and regrades, as a TA meets them. */
#include "support/class.h"

#define TERMS "due: 2020-03-27 23:59, late_penalty: 20%"

static void adjust(const char *section, const char *entry)
{
    write_file("out/adjustments.yaml",
               format("%s:\n  - {%s, by: jo, why: asked}\n", section, entry));
}

START_TEST(a_whole_week)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 5, "2020-03-26 10:00");
    hand_in("ana", "two", 5, "2020-03-26 11:00");
    hand_in("bob", "one", 3, "2020-03-27 10:00");
    hand_in("cyd", "one", 4, "2020-03-27 10:00");
    batch_at("2020-03-27 23:59");
    ck_assert_str_eq(grades_row("ana"), "5,5,10,graded");
    ck_assert_str_eq(grades_row("bob"), "3,0,3,graded");

    /* A late push. */
    hand_in("bob", "one", 5, "2020-03-28 09:00");
    assert_matches(batch_at("2020-03-28 12:00"),
                   "^1 score changed:\n  bob one 3 -> 4: the work in commit \\w{10} now counts; "
                   "1 day late, -20%\n");

    const char *adjustments =
        "extensions:\n"
        "- {student: bob, assignment: week, until: 2020-03-28 10:00, by: jo, why: ill}\n"
        "- {student: bob, exercise: one, until: 2020-03-28, by: jo, why: still ill}\n";
    write_file("out/adjustments.yaml", adjustments);
    assert_matches(
        batch_at("2020-03-29 12:00"),
        "^1 score changed:\n  bob one 4 -> 5: the due time is now 2020-03-28 23:59:59 CET\n");

    adjustments =
        format("%soverrides: [{student: cyd, exercise: one, score: 4.5, by: jo, why: appeal}]\n",
               adjustments);
    write_file("out/adjustments.yaml", adjustments);
    assert_matches(batch_at("2020-03-30 12:00"), "cyd one 4 -> 4.5: overridden by jo: appeal\n");

    /* A changed test regrades its own exercise alone, and leaves the TA's marks. */
    must_run("sed -i s/7002/7020/ course/exercises/one/exercise.yaml");
    Outcome regrade = batch_with("");
    ck_assert_int_eq(regrade.status, 0);
    assert_matches(regrade.err, "Graded 4 pieces of work");
    assert_matches(regrade.out, "^2 scores changed:\n"
                                "  ana one 5 -> 4: the exercise changed; \"q2\": wrong-answer\n"
                                "  bob one 5 -> 4: the exercise changed");
    ck_assert_str_eq(grades_row("cyd"), "4.5,0,4.5,graded");
    ck_assert_str_eq(read_file("out/adjustments.yaml"), adjustments);

    assert_matches(must_run("stackgrade export out --format canvas"),
                   "week.*ana[^\n]*,9\r?\n.*bob[^\n]*,4\r?\n.*cyd[^\n]*,4.5\r?\n");
    assert_matches(
        must_run("stackgrade explain out bob one"),
        "Due 2020-03-27 23:59:59 CET, extended to 2020-03-28 23:59:59 CET\n"
        "  Extended by jo: still ill.*- First seen 2020-03-27 23:59:59 CET: 2/5.*"
        "\\* First seen 2020-03-28 12:00:59 CET: 4/5, wrong-answer, on time  \\(counts\\)\n"
        "      commit \\w{40}, dated 2020-03-28 09:00:00 CET\n"
        "      not found by the collection of 2020-03-27 23:59:59 CET\n"
        ".*3 -> 4.*4 -> 5.*5 -> 4.*wrong-answer in q2.*Sum 4/10");
}

START_TEST(a_backdated_commit_is_late)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 1, "2020-03-26 10:00");
    collect_at("2020-03-28 00:05");
    hand_in("ana", "two", 5, "2020-03-26 11:00");
    batch_at("2020-03-29 10:00");
    assert_matches(grades_row("ana"), "^1,3,4,\"?held: one:");
    must_run("stackgrade settle out trust-dates --why 'no cron'");
    ck_assert_str_eq(grades_row("ana"), "1,3,4,graded");
}

START_TEST(doubtful_work_is_held_until_it_is_settled)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 5, "2020-03-27 10:00");
    hand_in("bob", "one", 5, "2020-03-27 10:00");
    hand_in("cyd", "one", 0, "2020-03-27 10:00");
    assert_matches(batch_at("2020-03-29 10:00"), "1 graded.*, 2 held");
    ck_assert_str_eq(lms_cell("ana"), "held");
    ck_assert_str_eq(lms_cell("cyd"), "0");
    assert_matches(must_run("stackgrade export out --format canvas"), "ana[^\n]*,\r?\n");
    assert_matches(must_run("stackgrade settle out"), "ana one 5/5: first seen after.*bob one");
    ck_assert_int_eq(run("stackgrade settle out trust-dates").status, 2);
    ck_assert_int_eq(run("stackgrade settle out trust --why x").status, 2);
    ck_assert_int_eq(run("stackgrade settle out trust-dates --why x -e won").status, 2);

    assert_matches(
        must_run("stackgrade settle out first-seen --student bob --by jo --why 'the host says so'"),
        "bob one 5 \\(held\\) -> 3: no longer held; 2 days late");
    ck_assert_str_eq(lms_cell("ana"), "held");
    assert_lacks(must_run("stackgrade settle out trust-dates --why 'no cron'"), "held|changed");
    ck_assert_int_eq(batch_with("").status, 0);
    ck_assert_str_eq(lms_cell("ana"), "5");
    ck_assert_str_eq(lms_cell("bob"), "3");
    assert_matches(must_run("stackgrade explain out bob"),
                   "2 days late: 5 - 40% = 3.*as first-seen by jo: the host says so");

    must_run("stackgrade settle out trust-dates --student bob --again --why 'a mistake'");
    ck_assert_str_eq(lms_cell("bob"), "5");
}

START_TEST(a_later_edit_spoils_nothing)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 4, "2020-03-27 10:00");
    collect_at("2020-03-27 23:00");
    hand_in("ana", "two", 5, "2020-03-28 10:00");
    hand_in("ana", "one", 1, "2020-03-28 11:00");
    batch_at("2020-03-28 12:00");
    ck_assert_str_eq(grades_row("ana"), "4,4,8,graded");
}

START_TEST(history_shows_punctual_work_that_no_collection_saw)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 4, "2020-03-27 10:00");
    hand_in("ana", "two", 5, "2020-03-28 10:00");
    hand_in("ana", "one", 1, "2020-04-20 11:00");
    batch_at("2020-04-21 12:00");
    must_run("stackgrade settle out trust-dates --why 'no cron'");
    ck_assert_str_eq(grades_row("ana"), "4,4,8,graded");
}

START_TEST(a_force_push_takes_nothing_away)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 5, "2020-03-27 10:00");
    const char *commit = g_strchomp((char *)must_run("git -C class/ana rev-parse HEAD"));
    collect_at("2020-03-27 23:00");
    must_run("rm -rf class/ana");
    hand_in("ana", "two", 0, "2020-03-28 10:00");
    batch_at("2020-03-28 12:00");
    must_run("rm -rf out/mirrors && sed -i s/7001/1/ course/exercises/one/exercise.yaml");
    batch_at("2020-03-29 12:00");
    ck_assert_str_eq(grades_row("ana"), "4,0,4,graded");
    assert_matches(must_run("stackgrade explain out ana one"),
                   format("counts\\)\n +commit %s", commit));
}

START_TEST(an_exercise_is_found_in_commits_collected_before_it_was_asked_for)
{
    write_class_course(TERMS);
    hand_in("ana", "two", 5, "2020-03-27 10:00");
    must_run("stackgrade batch class --course course --out out -e one --collected-at 2020-03-27");
    ck_assert_str_eq(lms_cell("ana"), "ungraded");
    batch_at("2020-04-20 12:00");
    ck_assert_str_eq(grades_row("ana"), "0,5,5,graded");
}

START_TEST(a_column_is_blank_until_it_is_due_and_collected)
{
    write_class_course("due: 2999-01-01");
    hand_in("ana", "one", 4, "2020-03-19 12:00");
    batch_at("2020-03-20 12:00");
    ck_assert_str_eq(grades_row("ana"), "4,0,4,graded");
    ck_assert_str_eq(lms_cell("ana"), "not due");

    write_class_course(TERMS);
    batch_at("2020-03-21 12:00");
    ck_assert_str_eq(lms_cell("ana"), "held");
    assert_matches(run("stackgrade export out --format canvas").err,
                   "week is left blank for ana: not collected since it fell due");
    batch_at("2020-03-28 12:00");
    ck_assert_str_eq(lms_cell("ana"), "4");
    adjust("extensions", "student: ana, exercise: two, until: 2999-01-01");
    ck_assert_str_eq(lms_cell("ana"), "not due");
}

START_TEST(collected_work_is_blank_until_it_is_graded)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 1, "2020-03-26 10:00");
    batch_at("2020-03-26 12:00");
    hand_in("ana", "one", 5, "2020-03-27 10:00");
    collect_at("2020-03-27 23:59");
    ck_assert_str_eq(lms_cell("ana"), "ungraded");
    batch_at("2020-03-28 12:00");
    ck_assert_str_eq(lms_cell("ana"), "5");
}

START_TEST(an_assignment_is_not_graded_before_it_opens)
{
    write_class_course("opens: 2999-01-01");
    hand_in("ana", "one", 4, NULL);
    Outcome outcome = batch_with("");
    ck_assert_int_eq(outcome.status, 0);
    assert_matches(outcome.out, "week is not graded until it opens, at 2999-01-01 00:00:00");
    ck_assert_int_eq(stored_number("out", "SELECT count(*) FROM results"), 0);
}

START_TEST(weights_points_and_excusals)
{
    write_class_course("weights: {one: 3}, points: 100");
    hand_in("ana", "one", 4, NULL);
    hand_in("ana", "two", 1, NULL);
    batch_with("");
    ck_assert_str_eq(lms_cell("ana"), "65");
    assert_matches(must_run("stackgrade explain out ana week"),
                   "one  4/5 x 3\n  two  1/5\n  Sum 13/20, scaled to be out of 100");
    adjust("excusals", "student: ana, exercise: two");
    ck_assert_str_eq(lms_cell("ana"), "80");
    adjust("excusals", "student: ana, assignment: week");
    ck_assert_str_eq(lms_cell("ana"), "excused");
    adjust("overrides", "student: ana, assignment: week, score: 70");
    ck_assert_str_eq(lms_cell("ana"), "70");
    assert_matches(batch_with("").out,
                   "^1 score changed:\n  ana assignment week 65 -> 70: overridden by jo");
    write_file("out/adjustments.yaml", "# None are left.\n");
    assert_matches(batch_with("").out, "70 -> 65: the override was removed");
    write_class_course("weights: {two: 0}");
    assert_matches(batch_with("").out, "65 -> 4: its exercises, weights or points changed");
    adjust("excusals", "student: ana, exercise: one");
    ck_assert_str_eq(lms_cell("ana"), "excused");
}

START_TEST(a_team_shares_work_a_variant_and_extensions)
{
    write_class_course(TERMS);
    write_answers("reds", "one", 5);
    must_run("echo 'student = reds' >>class/reds/one/answers.txt");
    hand_in("reds", "two", 5, "2020-03-28 10:00");
    write_file("roster.csv", "student,team,repo\nana,reds,class/reds\nbob,reds,class/reds\n");
    must_run("stackgrade batch roster.csv --course course --out out --collected-at 2020-03-28");
    ck_assert_str_eq(grades_row("ana"), "4,4,8,graded");
    ck_assert_str_eq(grades_row("bob"), "4,4,8,graded");
    adjust("extensions", "student: ana, assignment: week, until: 2020-03-28");
    ck_assert_str_eq(lms_cell("bob"), "10");
    adjust("overrides", "student: ana, exercise: one, score: 0");
    ck_assert_str_eq(lms_cell("ana"), "4");
    ck_assert_str_eq(lms_cell("bob"), "8");
    adjust("overrides", "student: reds, exercise: one, score: 1");
    ck_assert_str_eq(lms_cell("bob"), "5");

    hand_in("blues", "one", 0, NULL);
    write_file("roster.csv", "student,team,repo\nana,reds,class/reds\nbob,blues,class/blues\n");
    Outcome moved = run("stackgrade batch roster.csv --course course --out out");
    ck_assert_int_eq(moved.status, 2);
    assert_matches(moved.err, "Collected 2 .*bob would get the work of \"blues\".*--regroup");
    ck_assert_str_eq(lms_cell("bob"), "5");
    must_run("stackgrade batch roster.csv --course course --out out --regroup");
    ck_assert_str_eq(lms_cell("bob"), "0");
}

START_TEST(a_sheet_with_another_name_needs_a_decision_of_its_own)
{
    write_class_course(NULL);
    write_answers("ana", "one", 5);
    must_run("echo 'student = bob' >>class/ana/one/answers.txt");
    batch_with("");
    must_run("stackgrade settle out trust-dates --why 'no cron'");
    ck_assert_str_eq(lms_cell("ana"), "held");
    must_run("stackgrade settle out reject --why copied");
    ck_assert_str_eq(lms_cell("ana"), "0");
    must_run("stackgrade settle out accept --again --why 'a typing slip'");
    ck_assert_str_eq(lms_cell("ana"), "5");
}

START_TEST(a_roster_that_named_the_wrong_repository_decides_nothing)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 2, "2020-03-27 10:00");
    hand_in("ana", "two", 5, "2020-03-27 10:00");
    hand_in("bob", "one", 5, "2020-03-27 10:00");
    const char *batch = "stackgrade batch roster.csv --course course --out out --collected-at";
    write_file("roster.csv", "student,repo\nana,class/bob\n");
    must_run("%s '2020-03-28 00:05'", batch);
    write_file("roster.csv", "student,repo\nana,class/ana\n");
    must_run("%s 2020-03-29", batch);
    must_run("stackgrade settle out trust-dates --why 'our slip'");
    assert_matches(grades_row("ana"), "held: one: it came from another repository");
    must_run("stackgrade settle out reject --why 'our slip'");
    ck_assert_str_eq(grades_row("ana"), "2,5,7,graded");
}

START_TEST(hidden_tests_are_shown_after_the_last_extension)
{
    const char *hidden = "✗ hidden: wrong-answer in q5";
    write_class_course(TERMS);
    hand_in("ana", "one", 4, "2020-03-27 10:00");
    hand_in("bob", "one", 4, "2020-03-27 10:00");
    batch_at("2020-03-27 23:59");
    assert_matches(read_file("out/reports/ana.txt"), hidden);
    write_class_course(TERMS ", show_hidden: after-due");
    adjust("extensions", "student: bob, exercise: two, until: 2999-01-01");
    batch_with("");
    assert_matches(read_file("out/reports/ana.txt"), hidden);
    adjust("extensions", "student: bob, exercise: two, until: 2020-04-01");
    batch_with("");
    assert_lacks(read_file("out/reports/ana.txt"), hidden);
    assert_matches(read_file("out/reports/ana.txt"), "4242");
}

static const char *const slips[][3] = {
    {"overrides", "student: anna, exercise: one, score: 1", "did you mean \"ana\""},
    {"overrides", "student: ana, exercise: onee, score: 1", "did you mean \"one\""},
    {"overrides", "student: ana, exercise: one", "\"score\" is missing"},
    {"overrides", "student: ana, exercise: one, score: '4,5'", "with a point"},
    {"overrides", "student: ana, exercise: one, score: 4,5", "5"},
    {"overrides", "student: ana, score: 1", "either an \"assignment\" or an \"exercise\""},
    {"overrides",
     "student: ana, exercise: one, score: 1, by: jo, why: x}\n  - {student: ana, exercise: one, "
     "score: 2",
     "line 2 already decides"},
    {"extensions", "student: ana, assignment: week, until: 3/4/2020", "such as 2027-03-14"},
    {"extensions", "student: ana, assignment: week, until: 2019-04-03", "extends nothing"},
    {"extension", "student: ana, assignment: week, until: 2020-04-03", "\"extensions\""},
};

START_TEST(a_slip_in_the_adjustments_is_named_and_stops_no_collection)
{
    write_class_course(TERMS);
    hand_in("ana", "one", 4, "2020-03-27 10:00");
    adjust(slips[_i][0], slips[_i][1]);
    Outcome outcome = batch_with("--collected-at 2020-03-27");
    ck_assert_int_eq(outcome.status, 2);
    assert_matches(outcome.err, format("adjustments.yaml:\\d:\\d+: .*%s", slips[_i][2]));
    must_run("rm out/adjustments.yaml");
    batch_with("");
    ck_assert_str_eq(lms_cell("ana"), "4");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_whole_week);
    tcase_add_test(tests, a_backdated_commit_is_late);
    tcase_add_test(tests, doubtful_work_is_held_until_it_is_settled);
    tcase_add_test(tests, a_later_edit_spoils_nothing);
    tcase_add_test(tests, history_shows_punctual_work_that_no_collection_saw);
    tcase_add_test(tests, a_force_push_takes_nothing_away);
    tcase_add_test(tests, an_exercise_is_found_in_commits_collected_before_it_was_asked_for);
    tcase_add_test(tests, a_column_is_blank_until_it_is_due_and_collected);
    tcase_add_test(tests, collected_work_is_blank_until_it_is_graded);
    tcase_add_test(tests, an_assignment_is_not_graded_before_it_opens);
    tcase_add_test(tests, weights_points_and_excusals);
    tcase_add_test(tests, a_team_shares_work_a_variant_and_extensions);
    tcase_add_test(tests, a_sheet_with_another_name_needs_a_decision_of_its_own);
    tcase_add_test(tests, a_roster_that_named_the_wrong_repository_decides_nothing);
    tcase_add_test(tests, hidden_tests_are_shown_after_the_last_extension);
    tcase_add_loop_test(tests, a_slip_in_the_adjustments_is_named_and_stops_no_collection, 0,
                        G_N_ELEMENTS(slips));
}
