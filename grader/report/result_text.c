#include "report/result_text.h"

#include "base/text.h"

enum {
    INDENT = 6,
    MOST_NAMES = 6,
    MOST_SHOWN_LINES = 12,
    MOST_SHOWN_CHARACTERS = 100
};

static char *fraction(double score, double max_score)
{
    g_autofree char *got = text_score(score);
    g_autofree char *most = text_score(max_score);
    return g_strdup_printf("%s/%s", got, most);
}

/* Each line in quotes, so that blanks and line ends can be seen. */
static void add_sample(Terminal *out, const char *label, const char *text)
{
    if (!text)
        return;
    terminal_add(out, STYLE_DIM, "%*s%-9s ", INDENT, "", label);
    if (!*text)
        terminal_add(out, STYLE_DIM, "(nothing)\n");
    for (int line = 0; *text; line++) {
        int indent = line > 0 ? INDENT + 10 : 0;
        if (line == MOST_SHOWN_LINES) {
            terminal_add(out, STYLE_DIM, "%*s...\n", indent, "");
            return;
        }
        gsize length = strcspn(text, "\n");
        length += text[length] == '\n';
        g_autofree char *quoted = text_quote(text, (gssize)length, MOST_SHOWN_CHARACTERS);
        terminal_add(out, STYLE_PLAIN, "%*s%s\n", indent, "", quoted);
        text += length;
    }
}

static void add_evidence(Terminal *out, const TestResult *test)
{
    if (test->message)
        terminal_add_wrapped(out, STYLE_PLAIN, INDENT, test->message);
    if (test->file && test->line > 0) {
        terminal_add(out, STYLE_PLACE, "%*s%s:%d\n", INDENT, "", test->file, test->line);
        if (test->source_line) {
            terminal_add(out, STYLE_DIM, "%*s%5d | ", INDENT, "", test->line);
            terminal_add(out, STYLE_BOLD, "%s\n", test->source_line);
        }
    }
    add_sample(out, "input", test->input);
    add_sample(out, "expected", test->expected);
    add_sample(out, test->expected ? "actual" : "printed", test->actual);
    if (test->detail)
        terminal_add_block(out, STYLE_PLAIN, INDENT, test->detail);
    if (test->hint) {
        g_autofree char *hint = g_strconcat("Hint: ", test->hint, NULL);
        terminal_add_wrapped(out, STYLE_WARNING, INDENT, hint);
    }
}

/* Tells the failure of row `first`, with every later row that shares its cause. */
static void add_failure(Terminal *out, const GPtrArray *tests, guint first, gboolean *told)
{
    const TestResult *test = tests->pdata[first];
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    double score = 0, max_score = 0;
    for (guint i = first; i < tests->len; i++) {
        const TestResult *other = tests->pdata[i];
        if (told[i] || !test_result_same_cause(test, other))
            continue;
        told[i] = TRUE;
        score += other->score;
        max_score += other->max_score;
        if (count++ < MOST_NAMES)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", other->name);
    }
    if (count > MOST_NAMES)
        g_string_append_printf(names, " and %u more", count - MOST_NAMES);
    terminal_add(out, STYLE_BAD, "  ✗ %s", verdict_names[test->verdict]);
    terminal_add(out, STYLE_PLAIN, " in %s", names->str);
    g_autofree char *points = fraction(score, max_score);
    terminal_add(out, STYLE_DIM, "  %s\n", test->verdict == VERDICT_GRADER_ERROR ? "" : points);
    add_evidence(out, test);
}

static void add_notes(Terminal *out, const GPtrArray *notes, int indent)
{
    for (guint i = 0; i < notes->len; i++)
        terminal_add_wrapped(out, STYLE_WARNING, indent, notes->pdata[i]);
}

static void add_tests(Terminal *out, const GPtrArray *tests)
{
    g_autofree gboolean *told = g_new0(gboolean, tests->len);
    g_autoptr(GString) passed = g_string_new(NULL);
    for (guint i = 0; i < tests->len; i++) {
        const TestResult *test = tests->pdata[i];
        if (test->verdict == VERDICT_PASSED)
            g_string_append_printf(passed, "%s%s", passed->len ? ", " : "✓ ", test->name);
    }
    terminal_add_wrapped(out, STYLE_GOOD, 2, passed->str);
    for (guint i = 0; i < tests->len; i++)
        if (!told[i] && ((const TestResult *)tests->pdata[i])->verdict != VERDICT_PASSED)
            add_failure(out, tests, i, told);
}

void result_text_exercise(Terminal *out, const ExerciseResult *result)
{
    Verdict verdict = exercise_result_verdict(result);
    g_autofree char *points =
        fraction(exercise_result_score(result), exercise_result_max_score(result));
    if (result->not_started) {
        terminal_add(out, STYLE_DIM, "· %s: not started  %s\n", result->id, points);
        return;
    }
    gboolean passed = verdict == VERDICT_PASSED;
    terminal_add(out, passed ? STYLE_GOOD : STYLE_BAD, passed ? "✓ " : "✗ ");
    terminal_add(out, STYLE_BOLD, "%s", result->id);
    terminal_add(out, STYLE_PLAIN, ": %s  ", result->title);
    terminal_add(out, STYLE_BOLD, "%s\n", verdict == VERDICT_GRADER_ERROR ? "not graded" : points);
    if (result->held) {
        g_autofree char *held = g_strconcat("Held for the TA: ", result->held, NULL);
        terminal_add_wrapped(out, STYLE_WARNING, 2, held);
    }
    if (!passed)
        add_tests(out, result->tests);
    add_notes(out, result->notes, 2);
    if (!passed)
        terminal_add(out, STYLE_PLAIN, "\n");
}

void result_text_submission(Terminal *out, const SubmissionResult *result)
{
    for (guint i = 0; i < result->exercises->len; i++)
        result_text_exercise(out, result->exercises->pdata[i]);
    if (out->text->len > 0 && !g_str_has_suffix(out->text->str, "\n\n"))
        terminal_add(out, STYLE_PLAIN, "\n");
    g_autofree char *points =
        fraction(submission_result_score(result), submission_result_max_score(result));
    if (submission_result_is_graded(result))
        terminal_add(out, STYLE_BOLD, "Total: %s", points);
    else
        terminal_add(out, STYLE_BAD, "No total: the grader failed, which is not your fault");
    if (result->student)
        terminal_add(out, STYLE_DIM, "  student %s", result->student);
    if (result->commit)
        terminal_add(out, STYLE_DIM, "  commit %.10s", result->commit);
    terminal_add(out, STYLE_PLAIN, "\n");
    add_notes(out, result->notes, 0);
}
