#include "kinds/trace/field.h"

#include <math.h>

#include "base/text.h"
#include "kinds/sheet/answer.h"

/* What may stand around a value: "n = ", "fib(4) = ", "return to line ", "&", a label's marks. */
#define DECORATION                                                                                 \
    "^(?:[^\"'{[=]+= *)*(?:\\w+ *: *(?=.))?(?:(?:return +)?to +)?(?:line "                         \
    "*(?=\\d)|→|->|&(?=.)|/\\* *)?"                                                              \
    "|(?<=\\w) *(?:\\*/|\\(\\)|:|\\+ *0|\\[0\\])$"

enum {
    FEWEST_DECIMALS = 2,
    MOST_DECIMALS = 11
};

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void add_new(GStrvBuilder *readings, char *text)
{
    g_strv_builder_add(readings, text);
    g_free(text);
}

static char *number_text(const char *format, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return answer_canonical_value(g_ascii_formatd(digits, sizeof digits, format, number));
}

/* The same text for the ways to write an array or a struct. */
static char *list_text(const char *list)
{
    g_autofree char *values = answer_replace(list, "\\w+ *= *|→|->", "");
    g_auto(GStrv) items = answer_split(g_strdelimit(values, "{}[]", ' '));
    g_autofree char *joined = g_strjoinv("/", items);
    return answer_squeeze(joined, "\"'");
}

GStrv field_answer_readings(const char *answer)
{
    g_autoptr(GStrvBuilder) readings = g_strv_builder_new();
    g_autofree char *plain = answer_replace(answer, DECORATION, "");
    g_autofree char *bare = answer_replace(plain, "^(\\w+) *\\[(\\d+)\\]$", "\\1+\\2");
    if (*bare == '{' || *bare == '[') {
        add_new(readings, list_text(bare));
        return g_strv_builder_end(readings);
    }
    add_new(readings, answer_canonical_value(bare));
    add_new(readings, answer_squeeze(bare, " \"'`"));
    add_new(readings, answer_squeeze(answer, " \"'`"));
    if (matches("^(|\\?+|-+|_+)$", bare))
        g_strv_builder_add(readings, FIELD_UNKNOWN);
    if (matches("^-?\\d+ */ *\\d+$", bare))
        add_new(readings, number_text("%.6g", g_ascii_strtod(bare, NULL) /
                                                  g_ascii_strtod(strchr(bare, '/') + 1, NULL)));
    return g_strv_builder_end(readings);
}

/* Nobody works out twelve digits by hand. */
static void add_roundings(GStrvBuilder *readings, double number)
{
    add_new(readings, number_text("%.6g", number));
    for (int decimals = FEWEST_DECIMALS; decimals <= MOST_DECIMALS; decimals++) {
        double scale = pow(10, decimals), rounded = round(number * scale) / scale;
        if (fabs(rounded - number) > fabs(number) / 50)
            continue;
        g_autofree char *digits = g_strdup_printf("%%.%df", decimals);
        add_new(readings, number_text(digits, rounded));
    }
}

static void add_key(GStrvBuilder *readings, const char *key)
{
    static const char *const synonyms[][7] = {
        {FIELD_ABSENT, FIELD_UNKNOWN, "none", "void", "os", "system"},
        {"true", "1"},
        {"false", "0"},
        {"1", "true"},
        {"0", "false"},
        {"NULL", "0"},
        {"\"\"", "\\0", "empty", "ε"},
        {"' '", "space"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (strcmp(key, synonyms[i][0]) == 0)
            g_strv_builder_addv(readings, (const char **)synonyms[i] + 1);
    g_auto(GStrv) written = field_answer_readings(key);
    g_strv_builder_addv(readings, (const char **)written);
    g_autofree char *character = *key == '\'' ? g_strcompress(key + 1) : NULL;
    if (character)
        add_new(readings, g_strdup_printf("%d", *character));
    else if (g_str_has_prefix(key, "line "))
        add_new(readings, g_strconcat("l", key + strlen("line "), NULL));
    else if (matches("^\\d{4,19}$", key))
        add_new(readings, text_count(g_ascii_strtoull(key, NULL, 10)));
    else if (matches("^-?\\d+(\\.\\d+|(\\.\\d+)?e-\\d+)$", key))
        add_roundings(readings, g_ascii_strtod(key, NULL));
}

GStrv field_key_readings(const char *key)
{
    g_autoptr(GStrvBuilder) readings = g_strv_builder_new();
    g_auto(GStrv) ways = g_strsplit(key, FIELD_OR, -1);
    for (GStrv way = ways; *way; way++)
        add_key(readings, *way);
    return g_strv_builder_end(readings);
}

gboolean field_readings_agree(GStrv answer, GStrv key)
{
    while (*answer && !g_strv_contains((const char *const *)key, *answer))
        answer++;
    return *answer != NULL;
}

gboolean field_matches(const char *answer, const char *key)
{
    g_auto(GStrv) given = field_answer_readings(answer);
    g_auto(GStrv) wanted = field_key_readings(key);
    return field_readings_agree(given, wanted);
}
