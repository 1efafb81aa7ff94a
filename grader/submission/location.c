#include "submission/location.h"

#include <string.h>

static gboolean is_file_url(const char *location)
{
    return g_ascii_strncasecmp(location, "file://", strlen("file://")) == 0;
}

/* Git's own rule: a colon before the first slash. */
gboolean location_is_remote(const char *location)
{
    return location[strcspn(location, ":/")] == ':' && !is_file_url(location) &&
           !g_file_test(location, G_FILE_TEST_EXISTS);
}

char *location_path(const char *location)
{
    const char *path = is_file_url(location) ? strchr(location + strlen("file://"), '/') : NULL;
    if (!path)
        return g_strdup(location);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(path)
                                                 : g_uri_unescape_string(path, NULL) ?: g_strdup(path);
}

char *location_split_secret(const char *location, char **secret)
{
    *secret = NULL;
    const char *start = strstr(location, "://");
    if (!start || !strchr(start, '@') || g_ascii_strncasecmp(location, "http", strlen("http")) != 0)
        return g_strdup(location);
    start += strlen("://");
    /* A password may have been typed with a slash in it. */
    gboolean has_password =
        g_regex_match_simple("^[^/:@[]*:(?!\\d*/)[^@]*@", start, G_REGEX_RAW, 0);
    const char *at = memrchr(start, '@', strcspn(start, "/"))
                         ?: has_password ? strchr(start, '@')
                                         : NULL;
    if (!at)
        return g_strdup(location);
    *secret = g_strndup(start, at - start);
    return g_strdup_printf("%.*s%s", (int)(start - location), location, at + 1);
}

static gsize length_without_ending(const char *location)
{
    gsize length = strlen(location) - g_str_has_suffix(location, "/");
    gsize ending = strlen(".git");
    return length >= ending && strncmp(location + length - ending, ".git", ending) == 0
               ? length - ending
               : length;
}

gboolean location_same(const char *a, const char *b)
{
    gsize length = length_without_ending(a);
    return length == length_without_ending(b) && strncmp(a, b, length) == 0;
}

static gboolean holds(const char *folder, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, test);
}

gboolean location_is_bare_repository(const char *path)
{
    return holds(path, "HEAD", G_FILE_TEST_IS_REGULAR) &&
           holds(path, "objects", G_FILE_TEST_IS_DIR) && holds(path, "refs", G_FILE_TEST_IS_DIR);
}

char *location_repository_top(const char *path)
{
    if (holds(path, ".git", G_FILE_TEST_EXISTS))
        return g_strdup(path);
    g_autofree char *parent = g_path_get_dirname(path);
    return g_str_equal(parent, path) ? NULL : location_repository_top(parent);
}
