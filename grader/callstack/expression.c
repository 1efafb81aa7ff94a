#include "callstack/expression.h"

static const Token *past_brackets(const Token *opener)
{
    return token_after(token_find(opener + 1, ""));
}

WholeCall expression_whole_call(const Token *first, const Token *last)
{
    WholeCall call = {.end = last};
    while (call.end > first && call.end[-1].type == TOKEN_LABEL)
        call.end--;
    const Token *end = call.end, *arguments = NULL;
    if (token_is(first, "(") && token_is(first + 1, "void") && token_is(first + 2, ")"))
        first += 3;
    if (token_is(first, "(") && past_brackets(first) == end) {
        first++;
        end--;
    }
    for (const Token *token = first; token < end;) {
        gboolean is_member = token_is(token, ".") || token_is(token, "->");
        arguments = token > first && token_is(token, "(") ? token : NULL;
        if (token_is_one_of(token, "(["))
            token = past_brackets(token);
        else if (is_member ||
                 (token == first && token->type == TOKEN_WORD && !token_is(token, "return")))
            token += 1 + is_member;
        else
            return (WholeCall){0};
    }
    for (const Token *token = first; arguments && token < end; token++) {
        if (token < arguments && token->type == TOKEN_WORD)
            call.name = token;
        call.calls_within |= token + 1 != arguments && token_starts_call(token);
    }
    return call;
}

Operand expression_labelled_operand(const Token *label)
{
    static const char *const branches[][3] = {
        {"?", "", ","}, {":", "(", ", 0) ? 0 :"}, {"&&", "(", ", 1) &&"}, {"||", "(", ", 0) ||"}};
    const Token *before = label - 1, *first = token_past_labels(label);
    while (before->type == TOKEN_LABEL)
        before--;
    /* At the start of a line, a label stands before that line's operator. */
    gboolean starts_line = before->line < label->line;
    for (gsize i = 0; i < G_N_ELEMENTS(branches); i++) {
        if (token_is(before, branches[i][0]))
            return (Operand){first, branches[i][1], branches[i][2]};
        if (starts_line && token_is(first, branches[i][0]))
            return (Operand){token_past_labels(first + 1), branches[i][1], branches[i][2]};
    }
    gboolean is_operand =
        token_is(before, "return") ||
        (before->type == TOKEN_SYMBOL && !token_is(before, ".") && !token_is(before, "->"));
    if (is_operand && token_starts_call(first) && !token_is(first, "sizeof"))
        return (Operand){first, "({ ", ";", token_find(first + 2, "")};
    return (Operand){0};
}
