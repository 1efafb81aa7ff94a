/* answers.txt, and each type of answer in it: words, numbers, text, choices, sequences, formulas
 * and stacks. The tag is the exercise, whose sample variant the sheet is marked against. */
#include "fuzz/support/fuzz.h"
#include "kinds/sheet/mark.h"

static GHashTable *solutions;

static void seed_sheet(const Sheet *sheet, char **answers)
{
    g_autoptr(GString) text = g_string_new("student = ana\n");
    for (guint i = 0; i < sheet->count; i++)
        g_string_append_printf(text, "%s = %s\n", sheet->questions[i].row.name,
                               answers[i] ? answers[i] : "");
    fuzz_seed_tagged(sheet->exercise->id, text->str, -1);
}

void fuzz_setup(void)
{
    solutions = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *exercises = fuzz_course()->exercises;
    for (guint i = 0; i < exercises->len; i++) {
        Exercise *exercise = exercises->pdata[i];
        if (exercise->kind->grade != sheet_grade)
            continue;
        const Sheet *sheet = exercise->data;
        g_autoptr(GError) error = NULL;
        g_autoptr(Variant) variant = variant_draw(sheet->variation, exercise, NULL);
        Solution *solution =
            exercise_prepare(exercise, &error) ? sheet_solve(sheet, variant, &error) : NULL;
        if (!solution)
            g_error("%s", error->message);
        g_hash_table_insert(solutions, exercise->id, solution);
        seed_sheet(sheet, solution->keys);
        for (guint j = 0; j < solution->mistakes->len; j++)
            seed_sheet(sheet, ((Mistake *)solution->mistakes->pdata[j])->answers);
    }
}

static void mark(const Marking *marking)
{
    g_autoptr(ExerciseResult) result = exercise_result_new("", "");
    sheet_outline(marking->sheet->exercise, result);
    marking_decide(marking, result);
    for (guint i = 0; i < result->tests->len; i++) {
        const TestResult *row = result->tests->pdata[i];
        g_assert_true(row->score >= 0 && row->score <= row->max_score);
        if (row->verdict != VERDICT_PASSED)
            fuzz_assert_explained(row);
    }
}

void fuzz_input(const File *input)
{
    File file;
    g_autofree char *id = fuzz_untag(input, &file);
    const Solution *solution = g_hash_table_lookup(solutions, id);
    if (!solution)
        return;
    const Sheet *sheet = course_find(fuzz_course(), id)->data;
    g_autofree const char **names = g_new0(const char *, sheet->count + 2);
    for (guint i = 0; i < sheet->count; i++)
        names[i] = sheet->questions[i].row.name;
    names[sheet->count] = "student";
    g_autoptr(GError) error = NULL;
    g_autoptr(Answers) answers = answers_read(&file, names, &error);
    if (answers)
        mark(&(Marking){sheet, &file, answers, solution, REVEAL_SOLUTION, REVEAL_SOLUTION});
    else
        g_assert_error(error, STACKGRADE_ERROR, ERROR_SUBMISSION);
}
