#include "native/missing_return.h"

#include "base/text.h"

/* gcc takes the first free register, which is also the one for results. */
#define SPOIL "__asm__ volatile(\"\" : : \"r\"(0xFEFEFEFEFEFEFEFEUL));"

/* The `return` or the closing brace, or NULL. For a static function gcc gives only the line. */
static const char *find_place(const char *text, guint64 line, guint64 column)
{
    const char *start = text_line_start(text, (int)line);
    gsize length = strcspn(start, "\r\n");
    if (column - 1 >= length)
        return NULL;
    const char *place = start + column - 1;
    return *place == '}' || g_str_has_prefix(place, "return") ? place : memrchr(start, '}', length);
}

static guint64 fetch_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return g_ascii_strtoull(digits, NULL, 10);
}

static GHashTable *warned_places(const File *file, const char *messages)
{
    g_autofree char *name = g_regex_escape_string(file->name, -1);
    g_autofree char *pattern = g_strdup_printf(
        "^%s:(\\d+):(\\d+): warning: .*non-void.*\\[-Wreturn-(type|mismatch)\\]$", name);
    g_autoptr(GRegex) warning = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GHashTable *places = g_hash_table_new(NULL, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(warning, messages, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(places, (gpointer)find_place(file->text, fetch_number(match, 1),
                                                      fetch_number(match, 2)));
    return places;
}

FileSet *missing_return_spoil(const FileSet *view, const char *source, const char *messages)
{
    if (!strstr(messages, "non-void"))
        return NULL;
    const File *file = fileset_find(view, source);
    g_autoptr(GHashTable) places = warned_places(file, messages);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = file->text; at < file->text + file->size; at++) {
        if (g_hash_table_contains(places, at))
            g_string_append(text, *at == '}' ? SPOIL : "for (__extension__({" SPOIL "});;) ");
        g_string_append_c(text, *at);
    }
    if (text->len == file->size)
        return NULL;
    FileSet *spoiled = fileset_new();
    fileset_add(spoiled, file->name, file->path, text->str, (gssize)text->len);
    for (guint i = 0; i < view->len; i++)
        if (fileset_at(view, i) != file)
            fileset_add_copy(spoiled, fileset_at(view, i));
    return spoiled;
}
