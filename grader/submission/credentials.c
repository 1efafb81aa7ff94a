#include "submission/credentials.h"

typedef struct {
    char *user, *password;
} Login;

/* "host" or "host:port", compared as text so that no two URL parsers can disagree about it. */
static char *authority(const char *url)
{
    const char *start = strstr(url, "://");
    start = start ? start + strlen("://") : url;
    return g_ascii_strdown(start, (gssize)strcspn(start, "/"));
}

gboolean credentials_is_loopback(const char *url)
{
    g_autofree char *host = authority(url);
    return g_regex_match_simple("^(localhost|127\\.0\\.0\\.1|\\[::1\\])(:\\d+)?\\z", host,
                                G_REGEX_RAW, 0);
}

static gboolean is_private(const char *url)
{
    return g_str_has_prefix(url, "https://") || credentials_is_loopback(url);
}

static Login from_url(const Credentials *credentials)
{
    const char *colon = credentials->secret ? strchr(credentials->secret, ':') : NULL;
    if (!credentials->secret)
        return (Login){0};
    return (Login){g_uri_unescape_segment(credentials->secret, colon, NULL),
                   g_uri_unescape_string(colon ? colon + 1 : "", NULL)};
}

static Login from_token(const Credentials *credentials, const char *variable, const char *its_host)
{
    g_autofree char *host = authority(credentials->url);
    g_autofree char *wanted = authority(its_host ?: "");
    const char *token = g_getenv(variable);
    if (!token || !*token || !g_str_equal(host, wanted))
        return (Login){0};
    /* GitHub and GitLab take any user with a token. */
    return (Login){g_strdup(g_getenv("STACKGRADE_TOKEN_USER") ?: "oauth2"),
                   g_strstrip(g_strdup(token))};
}

static Login from_environment(const Credentials *credentials)
{
    const char *const tokens[][2] = {{"STACKGRADE_TOKEN", g_getenv("STACKGRADE_TOKEN_HOST")},
                                     {"GH_TOKEN", "github.com"},
                                     {"GITHUB_TOKEN", "github.com"},
                                     {"GITLAB_TOKEN", g_getenv("GITLAB_HOST") ?: "gitlab.com"}};
    Login login = {0};
    for (gsize i = 0; !login.user && i < G_N_ELEMENTS(tokens); i++)
        login = from_token(credentials, tokens[i][0], tokens[i][1]);
    return login;
}

static char *answer_named(GStrv lines, const char *prefix)
{
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, prefix))
            return g_strdup(*lines + strlen(prefix));
    return NULL;
}

/* Runs outside any repository, whose settings could name a helper, and may not prompt. */
static Login from_helper(const Credentials *credentials)
{
    static const char script[] = "printf 'url=%s\\n' \"$0\" | GIT_TERMINAL_PROMPT=0 GIT_ASKPASS= "
                                 "GCM_INTERACTIVE=never git credential fill";
    const char *command[] = {"/bin/sh", "-c", script, credentials->url, NULL};
    g_autofree char *answer = NULL;
    if (!g_spawn_sync("/", (char **)command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer,
                      NULL, NULL, NULL))
        return (Login){0};
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    return (Login){answer_named(lines, "username="), answer_named(lines, "password=")};
}

gboolean credentials_next(Credentials *credentials, git_credential **credential)
{
    static Login (*const sources[])(const Credentials *) = {from_url, from_environment,
                                                            from_helper};
    while (is_private(credentials->url) && credentials->next < G_N_ELEMENTS(sources)) {
        Login login = sources[credentials->next++](credentials);
        g_autofree char *user = login.user, *password = login.password;
        if (user && password &&
            git_credential_userpass_plaintext_new(credential, user, password) == 0) {
            credentials->offered++;
            return TRUE;
        }
    }
    return FALSE;
}

char *credentials_advice(const Credentials *credentials)
{
    g_autofree char *host = authority(credentials->url);
    if (!is_private(credentials->url))
        return g_strdup("the server wants a password, and none is sent in the clear; use https://");
    if (credentials->offered > 0)
        return g_strdup("the server refused the password or token, or there is no such repository");
    return g_strdup_printf("the server wants a password, or there is no such repository; set "
                           "STACKGRADE_TOKEN and STACKGRADE_TOKEN_HOST=%s, or set up a git "
                           "credential helper",
                           host);
}
