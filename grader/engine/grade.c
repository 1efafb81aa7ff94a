#include "engine/grade.h"

static ExerciseResult *fail_every_row(const Exercise *exercise, const GError *reason)
{
    ExerciseResult *result = exercise_result_new(exercise->id, exercise->title);
    if (exercise->prepared)
        exercise->kind->outline(exercise, result);
    if (result->tests->len == 0)
        exercise_result_add(result, exercise->id, 0, FALSE);
    gboolean missing = error_code(reason) == ERROR_SUBMISSION;
    g_autoptr(TestResult) failure = test_result_new("", 0, FALSE);
    test_result_fail(failure, missing ? VERDICT_MISSING : VERDICT_GRADER_ERROR, "%s",
                     reason->message);
    exercise_result_fail_all(result, failure);
    return result;
}

static ExerciseResult *result_of_fault(const Exercise *exercise, const GError *fault,
                                       GError **error)
{
    if (error_code(fault) != ERROR_INPUT)
        return fail_every_row(exercise, fault);
    g_propagate_error(error, g_error_copy(fault));
    return NULL;
}

ExerciseResult *grade_attempt(Exercise *exercise, const Attempt *attempt, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!exercise_prepare(exercise, &fault))
        return result_of_fault(exercise, fault, error);
    g_autoptr(ExerciseResult) result = exercise_result_new(exercise->id, exercise->title);
    exercise->kind->outline(exercise, result);
    if (!exercise->kind->grade(exercise, attempt, result, &fault))
        return result_of_fault(exercise, fault, error);
    return g_steal_pointer(&result);
}

ExerciseResult *grade_unreadable(Exercise *exercise, const GError *reason, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!exercise_prepare(exercise, &fault))
        return result_of_fault(exercise, fault, error);
    return fail_every_row(exercise, reason);
}

char *grade_key(const Exercise *exercise, const Attempt *attempt, GError **error)
{
    g_autoptr(Digest) digest = digest_new("result");
    digest_add_grader(digest);
    exercise_digest(exercise, digest);
    digest_add_files(digest, attempt->files);
    for (guint i = 0; i < attempt->files->len; i++)
        digest_add_text(digest, fileset_at(attempt->files, i)->path);
    if (exercise->kind->fingerprint &&
        !exercise->kind->fingerprint(exercise, attempt, digest, error))
        return NULL;
    return g_strdup(digest_finish(digest));
}
