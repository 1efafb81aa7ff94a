/* kind: trace. The teacher writes a C program and the questions; the keys come from running it. */
#include "kinds/trace/trace.h"

#include "base/text.h"
#include "kinds/trace/frames.h"
#include "kinds/trace/reading.h"
#include "kinds/trace/solve.h"
#include "native/toolchain.h"

/* Each starts with the part that solve.c reads. */
typedef struct {
    FrameModel frames;
    Outline *outline; /* of the first variant */
} Model;

typedef struct {
    Query query;
    const FrameModel *frames;
} TraceQuestion;

static const char *const *fields_of(const Question *question)
{
    return (const char *const *)((const TraceQuestion *)question->data)->frames->fields;
}

static char *stack_fault(const Question *question, const char *answer)
{
    GStrv functions = ((const TraceQuestion *)question->data)->frames->functions;
    return frames_fault(fields_of(question), g_strv_length(functions) != 1, answer);
}

static double stack_credit(const Question *question, const char *answer, const char *key,
                           char **remark)
{
    return frames_credit(fields_of(question), answer, key, remark);
}

/* A result is written as a frame's field is. */
static double result_credit(G_GNUC_UNUSED const Question *question, const char *answer,
                            const char *key, G_GNUC_UNUSED char **remark)
{
    g_autofree char *given = g_strconcat("(", answer, ")", NULL);
    g_autofree char *wanted = g_strconcat("(", key, ")", NULL);
    g_autofree char *unused = NULL;
    return answer_same_value(answer, key) ||
           frames_credit(WORDS("result"), given, wanted, &unused) >= 1;
}

static const AnswerType stack_answer = {"frames in brackets, bottom first", stack_fault,
                                        stack_credit};
static const AnswerType result_answer = {"a value", NULL, result_credit};

static void read_model(Sheet *sheet, const Spec *spec)
{
    Model *model = g_new0(Model, 1);
    sheet->data = model;
    const Spec *frame = spec_get(spec, "frame"), *input = spec_get(spec, "stdin");
    model->frames.functions = spec_texts(spec_get(spec, "function"));
    model->frames.fields =
        frame ? spec_texts(frame) : g_strdupv((GStrv)WORDS("function", "return"));
    if (!model->frames.fields[0])
        spec_fail(frame, "name a frame's fields: variables, function, return or result");
    variation_check(sheet->variation, input, spec_text(input, ""));
    if (spec->document->error)
        return;
    g_autoptr(Variant) first = variation_nth(sheet->variation, NULL, 0);
    g_autoptr(FileSet) files = sheet_program(sheet, first);
    model->outline = outline_new(files);
}

static void free_model(gpointer data)
{
    Model *model = data;
    g_strfreev(model->frames.functions);
    g_strfreev(model->frames.fields);
    outline_free(model->outline);
    g_free(model);
}

static void read_moment(const Model *model, const Spec *spec, Query *query)
{
    const Spec *at = spec_require(spec, "at"), *visit = spec_get(spec, "visit");
    query->at = spec_text(at, AT_DEEPEST);
    query->visit = spec_integer(visit, 1, LOG_MOST_EVENTS, 1);
    if (visit && strcmp(query->at, AT_DEEPEST) == 0)
        spec_fail(visit, "\"deepest\" means the first time, and takes no visit");
    if (!g_strv_contains(WORDS(AT_DEEPEST, AT_RETURN), query->at) &&
        !outline_find_label(model->outline, query->at))
        spec_fail(
            at, "no function of the program holds the label /*%s*/; use a label, deepest or return",
            query->at);
}

static void read_question(Sheet *sheet, Question *question)
{
    static const AnswerType *const types[] = {
        [ASK_OUTPUT] = &answer_text,     [ASK_CALLS] = &answer_number,
        [ASK_DEPTH] = &answer_number,    [ASK_RESULT] = &result_answer,
        [ASK_STACK] = &stack_answer,     [ASK_RESULTS] = &answer_sequence,
        [ASK_LABELS] = &answer_sequence,
    };
    const Model *model = sheet->data;
    TraceQuestion *own = g_new0(TraceQuestion, 1);
    own->frames = &model->frames;
    own->query.ask = spec_choice(
        spec_require(question->spec, "ask"),
        WORDS("output", "calls", "depth", "result", "stack", "results", "labels"), ASK_OUTPUT);
    question->data = own;
    question->type = types[own->query.ask];
    if (own->query.ask == ASK_STACK)
        read_moment(model, question->spec, &own->query);
    for (const char *const *key = WORDS("at", "visit"); *key && own->query.ask != ASK_STACK; key++)
        if (spec_get(question->spec, *key))
            spec_fail(spec_get(question->spec, *key), "\"%s\" goes only with \"ask: stack\"", *key);
}

static gboolean has_field(const Model *model, const char *field)
{
    return g_strv_contains((const char *const *)model->frames.fields, field);
}

static gboolean asks_for_stack(const Sheet *sheet)
{
    for (guint i = 0; i < sheet->count; i++)
        if (sheet->questions[i].type == &stack_answer)
            return TRUE;
    return FALSE;
}

/* Whether some call to a function of the program's own has no label to return to. */
static gboolean returns_to_lines(const Sheet *sheet)
{
    const Model *model = sheet->data;
    return asks_for_stack(sheet) && has_field(model, "return") &&
           outline_lacks_return_labels(model->outline,
                                       (const char *const *)model->frames.functions);
}

static char *describe_frames(const Sheet *sheet, G_GNUC_UNUSED const Variant *variant)
{
    const Model *model = sheet->data;
    const char *input = spec_text(spec_get(sheet->exercise->spec->root, "stdin"), NULL);
    GString *text = g_string_new(NULL);
    if (input)
        g_string_append_printf(text, "Its input is:\n\n```\n%s%s```\n\n", input,
                               g_str_has_suffix(input, "\n") ? "" : "\n");
    if (!asks_for_stack(sheet))
        return g_string_free(text, FALSE);
    g_string_append(text, "In a frame, write `?` for a value that is not known yet");
    g_string_append(text, g_strv_length(model->frames.functions) == 1
                              ? "."
                              : ", and `-` for a field that this function's frame does not have.");
    if (has_field(model, "result"))
        g_string_append(text, " `result` is known only as the call returns.");
    if (has_field(model, "return"))
        g_string_append(text, " `return` is where the caller goes on: a call that is a whole "
                              "statement returns to the next label, and one inside an expression "
                              "to the label of its own statement.");
    if (returns_to_lines(sheet))
        g_string_append(text, " Where there is no such label, write the number of the line that "
                              "runs next, or of the statement's own.");
    return g_string_free(text, FALSE);
}

static char *describe_moment(const Query *query, const char *shown)
{
    if (strcmp(query->at, AT_DEEPEST) == 0)
        return g_strdup("just after the call that first makes it deepest");
    const char *ending = query->visit % 100 / 10 == 1 || query->visit % 10 > 3
                             ? "th"
                             : WORDS("th", "st", "nd", "rd")[query->visit % 10];
    if (strcmp(query->at, AT_RETURN) == 0)
        return g_strdup_printf("at the %u%s return from %s, just before that frame is removed",
                               query->visit, ending, shown);
    return g_strdup_printf("when the program comes to `%s` for the %u%s time", query->at,
                           query->visit, ending);
}

static char *ask(const Sheet *sheet, const Question *question, gboolean has_text)
{
    static const char *const asks[][2] = {
        [ASK_OUTPUT] = {"What does the program print?"},
        [ASK_CALLS] = {"How many calls of ", " are made in all?"},
        [ASK_DEPTH] = {"How many frames of ", " are on the stack at most?"},
        [ASK_RESULT] = {"What does the outermost call of ", " return?"},
        [ASK_RESULTS] = {"What do the calls of ", " return, in the order in which they return?"},
        [ASK_LABELS] = {"Which labels does the program pass, in order?"},
    };
    const Model *model = sheet->data;
    const Query *query = question->data;
    g_autofree char *names = g_strjoinv("` or `", model->frames.functions);
    g_autofree char *shown = *names ? g_strconcat("`", names, "`", NULL)
                                    : g_strdup("the program's own functions (`main` too)");
    if (query->ask != ASK_STACK)
        return has_text ? NULL
                        : g_strconcat(asks[query->ask][0], asks[query->ask][1] ? shown : NULL,
                                      asks[query->ask][1], NULL);
    g_autofree char *moment = describe_moment(query, shown);
    g_autofree char *fields = g_strjoinv(",", model->frames.fields);
    g_autofree char *opening =
        has_text ? g_strdup("") : g_strdup_printf("What is on the stack %s? ", moment);
    return g_strdup_printf("%sWrite the frames of %s bottom first, each as `(%s)`.", opening, shown,
                           fields);
}

static const SheetRules rules = {
    .language = "c",
    .question_keys = SPEC_KEYS("ask", "at", "visit"),
    .read = read_model,
    .read_question = read_question,
    .free_data = free_model,
    .free_question = g_free,
    .numbers_lines = returns_to_lines,
    .model = describe_frames,
    .ask = ask,
    .solve = trace_solve,
    .fingerprint = toolchain_digest,
    .replay = trace_replay,
};

static void load(Exercise *exercise, G_GNUC_UNUSED const Spec *spec)
{
    sheet_load(exercise, &rules);
}

const Kind trace_kind = {
    .name = "trace",
    .keys = SPEC_KEYS(SHEET_KEYS, "program", "function", "frame", "stdin"),
    .load = load,
    SHEET_FUNCTIONS,
};
