/* Each line is first made plain: word processors and web pages put in their own blanks, dashes and
 * quotes. Then it is a comment, an answer to a known name, more of the answer above, or a stray.
 * Only names and values need be UTF-8, so a comment in a code page does no harm. */
#include "kinds/sheet/reader.h"

#include "base/text.h"
#include "kinds/sheet/answer.h"

typedef struct {
    Answers *answers;
    GHashTable *by_name; /* from a name's key to its entries */
    GArray *open;        /* the entries whose last may go on in the next line, or NULL */
    gboolean below_name; /* that answer began on the line after its name */
} Reader;

char *answers_name_key(const char *name)
{
    return answer_squeeze(name, " -_*`\"");
}

static void entry_clear(gpointer entry)
{
    g_free(((Entry *)entry)->value);
    g_free(((Entry *)entry)->longer);
}

static GArray *entries_new(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    return entries;
}

static void add_entry(GArray *entries, const char *value, int line)
{
    Entry entry = {g_strstrip(g_strdup(value)), line};
    entry.first_length = strlen(entry.value);
    g_array_append_val(entries, entry);
}

/* Takes the line if a known name stands before the first of `separators`. */
static gboolean take_answer(Reader *reader, const char *text, const char *separators, int line)
{
    gsize length = strcspn(text, separators);
    g_autofree char *name = g_strndup(text, length);
    g_autofree char *key = answers_name_key(name);
    GArray *entries = text[length] ? g_hash_table_lookup(reader->by_name, key) : NULL;
    if (!entries)
        return FALSE;
    const char *value = text + length + 1;
    add_entry(entries, value + (*value == '=' && text[length] == ':'), line);
    reader->open = entries;
    reader->below_name = !*g_array_index(entries, Entry, entries->len - 1).value;
    return TRUE;
}

/* A long stack or output may be written down the page. */
static gboolean take_continuation(Reader *reader, const char *text, int line)
{
    if (!reader->open || !(strchr("([", *text) || (reader->below_name && !strpbrk(text, "=:"))))
        return FALSE;
    Entry *entry = &g_array_index(reader->open, Entry, reader->open->len - 1);
    if (entry->longer)
        return FALSE;
    if (!*entry->value)
        entry->line = line;
    if (strlen(entry->value) <= ANSWERS_LONGEST_VALUE) {
        char *joined = g_strchug(g_strconcat(entry->value, " ", text, NULL));
        g_free(entry->value);
        entry->value = joined;
    }
    return TRUE;
}

static void read_line(Reader *reader, const char *start, gsize length, int line)
{
    g_autofree char *text = g_strchug(answer_plain(start, length));
    if (!*text || *text == '#' || g_str_has_prefix(text, "//") || g_str_has_prefix(text, "```")) {
        if (reader->open && *g_array_index(reader->open, Entry, reader->open->len - 1).value)
            reader->open = NULL;
        return;
    }
    if (take_answer(reader, text, "=:", line) ||
        (!strpbrk(text, "=:") && take_answer(reader, text, " ", line)) ||
        take_continuation(reader, text, line))
        return;
    add_entry(reader->answers->strays, text, line);
    Entry *above = reader->open ? &g_array_index(reader->open, Entry, reader->open->len - 1) : NULL;
    if (above && (!above->longer || strlen(above->longer) <= ANSWERS_LONGEST_VALUE)) {
        g_autofree char *before = above->longer;
        above->longer = g_strconcat(before ? before : above->value, " ", text, NULL);
    }
}

static gboolean check_plain_text(const File *file, GError **error)
{
    if (text_is_utf16(file->text, file->size))
        return text_require_utf8(file->path, file->text, file->size, ERROR_SUBMISSION, error);
    if (memchr(file->text, '\0', file->size) || g_str_has_prefix(file->text, "{\\rtf"))
        return error_set(error, ERROR_SUBMISSION,
                         "%s is not plain text; save it again as plain text, in UTF-8", file->path);
    return TRUE;
}

Answers *answers_read(const File *file, const char *const *names, GError **error)
{
    if (!check_plain_text(file, error))
        return NULL;
    Answers *answers = g_new(Answers, 1);
    *answers =
        (Answers){g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), entries_new()};
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *names; names++) {
        GArray *entries = entries_new();
        g_ptr_array_add(answers->entries, entries);
        g_hash_table_insert(by_name, answers_name_key(*names), entries);
    }
    Reader reader = {answers, by_name};
    const char *at = file->text;
    for (int line = 1; *at; line++) {
        gsize length = strcspn(at, "\r\n");
        read_line(&reader, at, length, line);
        at += length;
        at += *at == '\r';
        at += *at == '\n';
    }
    return answers;
}

void answers_free(Answers *answers)
{
    if (!answers)
        return;
    g_ptr_array_unref(answers->entries);
    g_array_unref(answers->strays);
    g_free(answers);
}
