#include "engine/check_advice.h"

#include "base/text.h"
#include "engine/check_test.h"
#include "submission/workspace.h"

enum {
    MOST_PATHS = 5
};

static void add_note(SubmissionResult *result, const char *what, GPtrArray *paths, const char *cure)
{
    if (paths->len == 0)
        return;
    GString *note = g_string_new(what);
    for (guint i = 0; i < MIN(paths->len, MOST_PATHS); i++)
        g_string_append_printf(note, "%s %s", i ? "," : ":", (char *)paths->pdata[i]);
    if (paths->len > MOST_PATHS)
        g_string_append_printf(note, " and %u more", paths->len - MOST_PATHS);
    g_string_append_printf(note, ". Your TA will not get this work until you %s.", cure);
    g_ptr_array_add(result->notes, g_string_free(note, FALSE));
}

static void point_at_other_copy(const CheckRequest *request, ExerciseResult *result,
                                const File *file)
{
    char *sentence = submission_other_copy(request->submission, result->id, file,
                                           (const char *const *)request->course->exercise_ids);
    if (sentence)
        g_ptr_array_add(result->notes, sentence);
}

void check_advise(const CheckRequest *request, SubmissionResult *result)
{
    GPtrArray *paths[WORK_UNPUSHED + 1];
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        paths[i] = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < result->exercises->len; i++) {
        ExerciseResult *graded = result->exercises->pdata[i];
        const Exercise *exercise = course_find(request->course, graded->id);
        g_autoptr(FileSet) files = check_find_files(request, exercise, NULL);
        for (guint j = 0; files && exercise->files[j]; j++) {
            const File *file = fileset_at(files, j);
            if (graded->not_started)
                point_at_other_copy(request, graded, file);
            else
                g_ptr_array_add(paths[workspace_state(request->submission, file)],
                                g_strdup(file->path));
        }
    }
    add_note(result, "Untracked", paths[WORK_UNTRACKED], "`git add`, commit and push it");
    add_note(result, "Uncommitted", paths[WORK_UNCOMMITTED], "commit and push it");
    add_note(result, "Unpushed", paths[WORK_UNPUSHED], "push it to the default branch");
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        g_ptr_array_unref(paths[i]);
}

static void add_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_regex_match_simple("^[\\w./:@%+=,-]+\\z", word, G_REGEX_RAW, 0)
                                  ? g_strdup(word)
                                  : g_shell_quote(word);
    g_string_append_printf(line, " %s", quoted);
}

/* Of work that is not started, any visible test will do. */
static const TestResult *test_to_repeat(const ExerciseResult *result, gboolean with_hidden)
{
    for (guint i = 0; i < result->tests->len; i++) {
        const TestResult *test = result->tests->pdata[i];
        if (test->verdict != VERDICT_PASSED && (result->not_started || check_test_has_run(test)) &&
            (with_hidden || !test->hidden))
            return test;
    }
    return NULL;
}

static void add_tools(GString *line, const CheckRequest *request, const Kind *kind)
{
    if (kind->replay)
        g_string_append(line, "\n  add `--format html -o stack.html` to see its stack");
    if (kind->debug && submission_is_working_folder(request->submission))
        g_string_append_printf(line, "%s `--debug` for gdb", kind->replay ? ", or" : "\n  add");
}

void check_advise_next(const CheckRequest *request, SubmissionResult *result, GStrv words,
                       gboolean with_hidden)
{
    for (guint i = 0; i < result->exercises->len; i++) {
        ExerciseResult *graded = result->exercises->pdata[i];
        const TestResult *test = test_to_repeat(graded, with_hidden);
        const Exercise *exercise = course_find(request->course, graded->id);
        if (!test || !spec_get(exercise->spec->root, "tests") ||
            (graded->not_started && result->exercises->len > 1))
            continue;
        GString *line = g_string_new(graded->not_started ? "to run the starter:" : "Repeat it:");
        for (GStrv word = words; *word; word++)
            add_word(line, *word);
        for (const char *const *word = WORDS("-e", graded->id, "--test", test->name); *word; word++)
            add_word(line, *word);
        if (!graded->not_started)
            add_tools(line, request, exercise->kind);
        graded->next_step = g_string_free(line, FALSE);
    }
}
