#include "report/result_formats.h"

#include "report/result_text.h"
#include "result/result_json.h"

static void write_json(Terminal *out, const SubmissionResult *result)
{
    g_autoptr(json_t) value = submission_result_to_json(result);
    g_autofree char *text = json_to_text(value, TRUE);
    g_string_append(out->text, text);
}

#define FORMATS(ROW)                                                                               \
    ROW("text", result_text_submission)                                                            \
    ROW("json", write_json)

#define NAME(name, write) name,
const char *const result_format_names[] = {FORMATS(NAME) NULL};

void result_format_write(const char *format, Terminal *out, const SubmissionResult *result)
{
#define WRITER(name, write) write,
    static void (*const writers[])(Terminal *, const SubmissionResult *) = {FORMATS(WRITER)};
    for (gsize i = 0; i < G_N_ELEMENTS(writers); i++)
        if (strcmp(result_format_names[i], format) == 0)
            writers[i](out, result);
}
