/* One long output, cut into parts at the lines that match a marker. Each part is a row. Parts are
 * paired by their marker lines, so one that is lost or added shifts no other. */
#include "base/text.h"
#include "kinds/c/allocations.h"
#include "kinds/c/compare.h"
#include "kinds/c/mode.h"

enum {
    LONGEST_NAME = 60
};

typedef struct {
    char *marker;
    GString *text; /* from its marker line on; the first also has what stands before that */
    gboolean taken;
} Part;

static void part_clear(gpointer data)
{
    Part *part = data;
    g_free(part->marker);
    g_string_free(part->text, TRUE);
}

static Part *part_at(GArray *parts, guint index)
{
    return &g_array_index(parts, Part, index);
}

static GArray *split(const GRegex *marker, const GString *text)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    const char *start = text->str, *end = text->str + text->len;
    for (const char *line = start; line < end;) {
        const char *next = memchr(line, '\n', end - line);
        gsize length = (next ? next : end) - line;
        if (g_regex_match_full(marker, line, (gssize)length, 0, 0, NULL, NULL)) {
            if (parts->len > 0) {
                part_at(parts, parts->len - 1)->text = text_normalise(start, line - start);
                start = line;
            }
            g_array_append_vals(parts, &(Part){g_strndup(line, length)}, 1);
        }
        line += length + 1;
    }
    if (parts->len > 0)
        part_at(parts, parts->len - 1)->text = text_normalise(start, end - start);
    return parts;
}

static GArray *expected_parts(const CTest *test, const json_t *entry)
{
    g_auto(Expected) expected = expected_read(test, mode_recorded_run(entry, 0));
    g_autoptr(GString) nothing = g_string_new(NULL);
    const GString *output = expected.streams[STREAM_OUTPUT];
    return split(test->marker, output ? output : nothing);
}

static gboolean record_split(const Trial *reference, json_t *entry, GError **error)
{
    const CTest *test = reference->test;
    if (!plain_mode.record(reference, entry, error))
        return FALSE;
    g_autoptr(GArray) parts = expected_parts(test, entry);
    if (parts->len == 0)
        return mode_blame_test(test, "the marker matches no line of the expected output", error);
    g_autofree char *message =
        g_strdup_printf("the expected output has %u parts, but split gives points for %u",
                        parts->len, spec_length(test->part_points));
    return !test->part_points || spec_length(test->part_points) == parts->len ||
           mode_blame_test(test, message, error);
}

static void outline_split(const CTest *test, const json_t *entry, ExerciseResult *result)
{
    g_autoptr(GArray) parts = expected_parts(test, entry);
    for (guint i = 0; i < parts->len; i++) {
        const char *marker = part_at(parts, i)->marker;
        g_autofree char *title = text_printable(marker, MIN(strlen(marker), LONGEST_NAME));
        g_autofree char *name = g_strdup_printf("%s/%u %s", test->row.name, i + 1, title);
        double points = i < spec_length(test->part_points)
                            ? spec_number(spec_item(test->part_points, i), 0, 1e6, 0)
                            : test->row.points / parts->len;
        exercise_result_add(result, name, points, test->row.hidden);
    }
}

static Part *take_part(GArray *parts, const char *marker)
{
    for (guint i = 0; i < parts->len; i++) {
        Part *part = part_at(parts, i);
        if (!part->taken && strcmp(part->marker, marker) == 0) {
            part->taken = TRUE;
            return part;
        }
    }
    return NULL;
}

static GArray *printed_parts(const CTest *test, const Run *run)
{
    g_autoptr(GString) output = text_normalise(run->output->str, run->output->len);
    return split(test->marker, output);
}

/* A fault falls on the part under way and those never begun; a broken rule, on all. */
static void judge_parts(const Trial *trial, const Run *run, const TestResult *fault,
                        gboolean cut_short, TestResult **rows)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    g_autoptr(GArray) wanted = expected_parts(trial->test, trial->key);
    g_autoptr(GArray) got = printed_parts(trial->test, run);
    for (guint i = 0; i < wanted->len; i++) {
        const Part *part = take_part(got, part_at(wanted, i)->marker);
        gboolean complete = part && part != part_at(got, got->len - 1);
        gboolean struck = fault && (!complete || fault->verdict == VERDICT_RULE_BROKEN);
        if (!(struck && cut_short) &&
            !compare_equal(&(Comparison){STREAM_OUTPUT, .is_part = TRUE}, part_at(wanted, i)->text,
                           part ? part->text : nothing, rows[i]))
            continue;
        if (!struck) {
            test_result_pass(rows[i]);
            continue;
        }
        test_result_copy_failure(rows[i], fault);
        rows[i]->score = rows[i]->max_score * fault->score;
        if (part && cut_short)
            rows[i]->actual = compare_sample(part->text->str, part->text->len);
        else if (cut_short)
            test_result_append(rows[i], "That came before this part was reached.");
        else if (fault->verdict != VERDICT_RULE_BROKEN)
            test_result_append(
                rows[i], "This is about the whole program, and counts against its last part.");
    }
}

/* The parts that undefined behaviour cut off earn their share if they come out right after it. */
static gboolean credit_parts(const Trial *trial, RunRequest request, const Expected *expected,
                             TestResult **rows, GError **error)
{
    request.ignore_undefined = TRUE;
    g_autoptr(Run) run = judge_run(trial, &request, expected, error);
    if (!run)
        return FALSE;
    g_autoptr(GArray) wanted = expected_parts(trial->test, trial->key);
    g_autoptr(GArray) got = printed_parts(trial->test, run);
    guint complete = got->len - (got->len > 0 && !judge_ended_in_order(run, expected));
    for (guint i = 0; i < wanted->len; i++) {
        const Part *part = take_part(got, part_at(wanted, i)->marker);
        if (rows[i]->verdict == VERDICT_UNDEFINED_BEHAVIOUR && part &&
            part < part_at(got, complete) && g_string_equal(part->text, part_at(wanted, i)->text))
            rows[i]->score = rows[i]->max_score * trial->c->part_credit[rows[i]->verdict];
    }
    return TRUE;
}

static gboolean grade_split(const Trial *trial, TestResult **rows, GError **error)
{
    const CTest *test = trial->test;
    const json_t *recorded = mode_recorded_run(trial->key, 0);
    RunRequest request = c_test_request(test, test->input, test->input_size);
    g_auto(Expected) expected = expected_read(test, recorded);
    g_autoptr(Run) run = judge_run(trial, &request, &expected, error);
    g_autoptr(TestResult) whole = test_result_new("", 1, FALSE);
    gboolean finished = run && judge_ended_in_order(run, &expected);
    if (!run || (!finished && !judge_diagnose(trial->build, &request, run, whole, error)))
        return FALSE;
    if (finished && judge_conduct(trial, run, &expected, whole))
        test_result_pass(whole);
    gboolean cut_short = !finished || (run->record.student_exited && !expected.may_exit);
    if (!allocations_judge(trial, request, run, recorded, whole, error))
        return FALSE;
    judge_parts(trial, run, whole->verdict == VERDICT_PASSED ? NULL : whole, cut_short, rows);
    return finished || whole->verdict != VERDICT_UNDEFINED_BEHAVIOUR ||
           trial->c->part_credit[whole->verdict] == 0 ||
           credit_parts(trial, request, &expected, rows, error);
}

const Mode split_mode = {.record = record_split, .outline = outline_split, .grade = grade_split};
