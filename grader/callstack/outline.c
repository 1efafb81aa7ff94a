/* This finds only where statements begin and end; what they mean is left to the compiler. Marks
 * are put in as the parser passes, in forms that change nothing else: `mark;` in a block, and
 * `if (mark, 0); else` before a lone statement, which keeps each `else` with its own `if`.
 *
 * A statement learns its `next` place by waiting: it joins a list when it ends, and the next
 * statement and the next label each settle those that wait. The list is set aside during an else
 * branch, which never follows its own then branch. */
#include "callstack/outline.h"

#include "base/text.h"

#define MARK_CALL "__stackgrade_mark(%u)"

enum {
    MOST_NESTING = 1000
};

typedef struct {
    GSList *for_line, *for_label; /* of Mark */
} Waiting;

typedef struct {
    Outline *outline;
    const File *file;
    const Token *at;
    const char *copied; /* how much of the source is in `text` */
    GString *text;
    GPtrArray *labels; /* those seen since the last mark */
    Waiting waiting;
    int nesting;
    const char *outer_label; /* of the statement whose lone branch or body comes next */
    gboolean was_lone;       /* the last statement stood in no block of its own */
} Parser;

static void parse_statement(Parser *parser, gboolean in_block);

static G_GNUC_PRINTF(3, 4) void insert(Parser *parser, const char *where, const char *format, ...)
{
    g_string_append_len(parser->text, parser->copied, where - parser->copied);
    parser->copied = where;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(parser->text, format, arguments);
    va_end(arguments);
}

static const char *name_of(Parser *parser, const Token *token)
{
    g_autofree char *name = token_name(token);
    return g_string_chunk_insert_const(parser->outline->names, name);
}

static void take_labels(Parser *parser)
{
    for (; parser->at->type == TOKEN_LABEL; parser->at++)
        g_ptr_array_add(parser->labels, (gpointer)name_of(parser, parser->at));
}

static const Token *past_labels(const Token *token)
{
    while (token->type == TOKEN_LABEL)
        token++;
    return token;
}

static gboolean is_one_of(const Token *token, const char *symbols)
{
    return token->type == TOKEN_SYMBOL && token->end - token->start == 1 &&
           strchr(symbols, *token->start);
}

/* The first of `symbols` outside brackets, or else an unmatched closer or the end. */
static const Token *find(const Token *token, const char *symbols)
{
    for (int depth = 0; token->type != TOKEN_END; token++) {
        if (depth == 0 && (is_one_of(token, symbols) || is_one_of(token, ")]}")))
            break;
        depth += is_one_of(token, "([{") - is_one_of(token, ")]}");
    }
    return token;
}

static const Token *after(const Token *token)
{
    return token + (token->type != TOKEN_END);
}

static void settle_lines(Parser *parser, int line)
{
    for (const GSList *item = parser->waiting.for_line; item; item = item->next)
        ((Mark *)item->data)->next.line = line;
    g_clear_slist(&parser->waiting.for_line, NULL);
}

static void settle_labels(Parser *parser, const char *label)
{
    for (const GSList *item = parser->waiting.for_label; item; item = item->next)
        ((Mark *)item->data)->next.label = label;
    g_clear_slist(&parser->waiting.for_label, NULL);
}

/* The mark takes the labels seen so far. Its number is the last one. */
static Mark *add_mark(Parser *parser, MarkType type, const Token *token)
{
    Mark *mark = g_new(Mark, 1);
    *mark = (Mark){type, parser->file, token, token, parser->labels, .own.line = token->line};
    parser->labels = g_ptr_array_new();
    if (mark->labels->len > 0) {
        mark->own.label = mark->labels->pdata[mark->labels->len - 1];
        settle_labels(parser, mark->labels->pdata[0]);
    }
    g_ptr_array_add(parser->outline->marks, mark);
    return mark;
}

static guint last_number(const Parser *parser)
{
    return parser->outline->marks->len - 1;
}

/* The mark of the statement from here to `last`, which takes the labels inside it too. */
static Mark *begin_statement(Parser *parser, const Token *last, gboolean in_block)
{
    const Token *first = parser->at;
    for (const Token *token = first; token < last; token++)
        if (token->type == TOKEN_LABEL)
            g_ptr_array_add(parser->labels, (gpointer)name_of(parser, token));
    Mark *mark = add_mark(parser, MARK_STATEMENT, first);
    mark->last = last;
    if (!in_block && !mark->own.label)
        mark->own.label = parser->outer_label;
    parser->outer_label = mark->own.label;
    settle_lines(parser, first->line);
    /* After #else, what seems to follow a lone statement may take that statement's place. */
    gboolean may_be_lone = first->after_directive && parser->was_lone;
    parser->was_lone = !in_block;
    if (in_block && !may_be_lone)
        insert(parser, first->start, " " MARK_CALL "; ", last_number(parser));
    else if (!in_block)
        insert(parser, first->start, " if (" MARK_CALL ", 0); else ", last_number(parser));
    parser->at = after(last);
    return mark;
}

static void mark_trailing_labels(Parser *parser, const char *where)
{
    if (parser->labels->len == 0)
        return;
    add_mark(parser, MARK_STATEMENT, parser->at - 1);
    insert(parser, where, " " MARK_CALL "; ", last_number(parser));
}

/* Stops at the closing brace. */
static void parse_items(Parser *parser)
{
    for (take_labels(parser); !is_one_of(parser->at, "}") && parser->at->type != TOKEN_END;
         take_labels(parser))
        parse_statement(parser, TRUE);
}

/* block = "{" {statement} "}" */
static void parse_block(Parser *parser)
{
    parser->at++;
    parse_items(parser);
    mark_trailing_labels(parser, parser->at->start);
    parser->at = after(parser->at);
}

/* simple = anything ";" */
static void parse_simple(Parser *parser, gboolean in_block)
{
    const Token *name = parser->at;
    const Token *last = find(name, ";");
    Mark *mark =
        begin_statement(parser, is_one_of(last, "}") && last > name ? last - 1 : last, in_block);
    if (token_is(name, "(") && token_is(name + 1, "void") && token_is(name + 2, ")"))
        name += 3;
    if (name->type != TOKEN_WORD || token_is(name, "return") || !token_is(name + 1, "(") ||
        past_labels(after(find(name + 2, ""))) != last)
        return;
    mark->callee = name_of(parser, name);
    for (const Token *token = name + 2; token < last; token++)
        mark->calls_within |= token->type == TOKEN_WORD && token_is(token + 1, "(");
    parser->waiting.for_line = g_slist_prepend(parser->waiting.for_line, mark);
    parser->waiting.for_label = g_slist_prepend(parser->waiting.for_label, mark);
}

/* A label that ends the line of the then branch belongs to it, and any other to the else branch. */
static gboolean ends_then_branch(const Token *label)
{
    return label->type == TOKEN_LABEL && label[-1].line == label->line &&
           past_labels(label)->line > label->line && token_is(past_labels(label), "else");
}

/* if = "if" "(" ... ")" statement ["else" statement] */
static void parse_branches(Parser *parser)
{
    insert(parser, parser->at[-1].end, " ");
    const char *label = parser->outer_label;
    gsize opening = parser->text->len - 1;
    parse_statement(parser, FALSE);
    if (ends_then_branch(parser->at)) {
        parser->text->str[opening] = '{';
        take_labels(parser);
        mark_trailing_labels(parser, parser->at->start);
        insert(parser, parser->at->start, "} ");
    }
    if (!token_is(past_labels(parser->at), "else"))
        return;
    Waiting then = parser->waiting;
    parser->waiting = (Waiting){0};
    take_labels(parser);
    parser->at++;
    parser->outer_label = label;
    parse_statement(parser, FALSE);
    parser->waiting.for_line = g_slist_concat(then.for_line, parser->waiting.for_line);
    parser->waiting.for_label = g_slist_concat(then.for_label, parser->waiting.for_label);
}

/* Marks the expression after `opener`, so that its calls count as the loop's on every round. */
static void mark_repeat(Parser *parser, const Token *opener, const char *label)
{
    if (!is_one_of(opener, "(;") || is_one_of(past_labels(opener + 1), ";)"))
        return;
    Mark *mark = add_mark(parser, MARK_REPEAT, opener);
    mark->last = find(opener + 1, ";");
    mark->own.label = mark->own.label ? mark->own.label : label;
    insert(parser, opener->end, MARK_CALL ", ", last_number(parser));
}

/* headed = ("if" | "while" | "for" | "switch" | a macro) "(" ... ")" statement */
static void parse_headed(Parser *parser, const Token *closer, gboolean in_block)
{
    const Token *keyword = parser->at, *opener = past_labels(keyword + 1);
    const Mark *mark = begin_statement(parser, closer, in_block);
    if (token_is(keyword, "if")) {
        parse_branches(parser);
        return;
    }
    if (token_is(keyword, "while"))
        mark_repeat(parser, opener, mark->own.label);
    for (int part = 0; part < 2 && token_is(keyword, "for") && opener < closer; part++) {
        opener = find(opener + 1, ";");
        mark_repeat(parser, opener, mark->own.label);
    }
    parse_statement(parser, FALSE);
    if (!token_is(keyword, "switch"))
        settle_lines(parser, keyword->line);
}

/* do = "do" statement "while" "(" ... ")" ";" */
static void parse_do(Parser *parser, gboolean in_block)
{
    begin_statement(parser, parser->at, in_block);
    parse_statement(parser, FALSE);
    take_labels(parser);
    if (!token_is(parser->at, "while"))
        return;
    settle_lines(parser, parser->at->line);
    mark_repeat(parser, past_labels(parser->at + 1), NULL);
    parser->at = after(find(parser->at, ";"));
}

/* Passes "case 1:", "default:" and "name:", so that a jump there lands before the mark. */
static void skip_targets(Parser *parser)
{
    for (take_labels(parser); parser->at->type == TOKEN_WORD; take_labels(parser)) {
        if (!token_is(parser->at, "case") && !token_is(parser->at + 1, ":"))
            return;
        parser->at = after(find(parser->at, ":"));
    }
}

static void parse_statement(Parser *parser, gboolean in_block)
{
    skip_targets(parser);
    const Token *first = parser->at;
    if (is_one_of(first, "}") || first->type == TOKEN_END)
        return;
    const Token *opener = past_labels(first + 1);
    const Token *closer =
        first->type == TOKEN_WORD && !token_is(first, "return") && token_is(opener, "(")
            ? find(opener + 1, "")
            : NULL;
    gboolean keyword = token_is(first, "if") || token_is(first, "while") ||
                       token_is(first, "for") || token_is(first, "switch");
    gboolean too_deep = ++parser->nesting > MOST_NESTING;
    if (!too_deep && is_one_of(first, "{"))
        parse_block(parser);
    else if (!too_deep && token_is(first, "do"))
        parse_do(parser, in_block);
    else if (!too_deep && closer && (keyword || token_is(after(closer), "{")))
        parse_headed(parser, closer, in_block);
    else
        parse_simple(parser, in_block);
    parser->nesting--;
}

static void parse_function(Parser *parser, const Token *name)
{
    Mark *entry = add_mark(parser, MARK_ENTRY, parser->at);
    entry->callee = name ? name_of(parser, name) : NULL;
    insert(parser, parser->at++->end, " " MARK_CALL "; ", last_number(parser));
    parse_items(parser);
    entry->last = parser->at;
    add_mark(parser, MARK_EXIT, parser->at);
    insert(parser, parser->at->start, " " MARK_CALL "; ", last_number(parser));
    settle_lines(parser, parser->at->line);
    settle_labels(parser, NULL);
    parser->at = after(parser->at);
}

/* A brace at the top opens a function when it follows a list of parameters. */
static void parse_file(Parser *parser)
{
    gboolean after_parameters = FALSE, initialiser = FALSE;
    const Token *name = NULL;
    for (take_labels(parser); parser->at->type != TOKEN_END; take_labels(parser)) {
        const Token *token = parser->at;
        if (is_one_of(token, "{") && after_parameters && !initialiser) {
            parse_function(parser, name);
            after_parameters = FALSE;
            continue;
        }
        initialiser = is_one_of(token, "=") || (initialiser && !is_one_of(token, ";"));
        if (is_one_of(token, ";{"))
            g_ptr_array_set_size(parser->labels, 0);
        if (token->type == TOKEN_WORD && token_is(token + 1, "("))
            name = token;
        if (token_is(token, "__attribute__"))
            token++;
        else
            after_parameters = is_one_of(token, "(;");
        parser->at = after(is_one_of(token, "([{") ? find(token + 1, "") : token);
    }
}

static void add_file(Outline *outline, const File *file)
{
    const char *text = text_skip_bom(file->text);
    GArray *tokens = tokens_read(text);
    g_ptr_array_add(outline->tokens, tokens);
    g_autoptr(GString) marked = g_string_new("void __stackgrade_mark(int);\n#line 1\n");
    Parser parser = {outline, file, (const Token *)tokens->data, text, marked, g_ptr_array_new()};
    parse_file(&parser);
    g_string_append_len(marked, parser.copied, file->text + file->size - parser.copied);
    g_ptr_array_unref(parser.labels);
    fileset_add(outline->marked, file->name, file->path, marked->str, (gssize)marked->len);
}

static void mark_free(gpointer data)
{
    Mark *mark = data;
    g_ptr_array_unref(mark->labels);
    g_free(mark);
}

Outline *outline_new(const FileSet *sources)
{
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){fileset_new(), fileset_new(), g_ptr_array_new_with_free_func(mark_free),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         g_string_chunk_new(256)};
    for (guint i = 0; i < sources->len; i++)
        add_file(outline, fileset_add_copy(outline->sources, fileset_at(sources, i)));
    return outline;
}

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    g_ptr_array_unref(outline->sources);
    g_ptr_array_unref(outline->marked);
    g_ptr_array_unref(outline->marks);
    g_ptr_array_unref(outline->tokens);
    g_string_chunk_free(outline->names);
    g_free(outline);
}

gboolean mark_has_label(const Mark *mark, const char *label)
{
    for (guint i = 0; i < mark->labels->len; i++)
        if (g_ascii_strcasecmp(mark->labels->pdata[i], label) == 0)
            return TRUE;
    return FALSE;
}

const Mark *outline_find_label(const Outline *outline, const char *label)
{
    for (guint i = 0; i < outline->marks->len; i++)
        if (mark_has_label(outline->marks->pdata[i], label))
            return outline->marks->pdata[i];
    return NULL;
}

static gboolean names_function(const Outline *outline, const char *const *functions,
                               const char *name)
{
    for (guint i = 0; !functions[0] && i < outline->marks->len; i++) {
        const Mark *mark = outline->marks->pdata[i];
        if (mark->type == MARK_ENTRY && g_strcmp0(mark->callee, name) == 0)
            return TRUE;
    }
    return g_strv_contains(functions, name);
}

gboolean outline_lacks_return_labels(const Outline *outline, const char *const *functions)
{
    for (guint i = 0; i < outline->marks->len; i++) {
        const Mark *mark = outline->marks->pdata[i];
        for (const Token *token = mark->first; mark->type != MARK_ENTRY && token < mark->last;
             token++) {
            g_autofree char *name = token_is(token + 1, "(") ? token_name(token) : NULL;
            Spot spot = mark->callee && token == mark->first ? mark->next : mark->own;
            if (name && !spot.label && names_function(outline, functions, name))
                return TRUE;
        }
    }
    return FALSE;
}

char *spot_text(Spot spot)
{
    return spot.label ? g_strdup(spot.label) : g_strdup_printf("line %d", spot.line);
}
