#include "engine/ci_file.h"

#include "base/asset.h"

static const struct {
    const char *name, *path, *asset, *as_root;
} systems[] = {
    {"github", ".github/workflows/stackgrade.yml", "engine/assets/github.yml", "sudo "},
    {"gitlab", ".gitlab-ci.yml", "engine/assets/gitlab.yml", ""},
};

static char *install_command(const char *url, const char *as_root)
{
    if (g_str_has_suffix(url, ".deb"))
        return g_strdup_printf("curl -fsSL -o /tmp/stackgrade.deb %s && %sapt-get update && "
                               "%sapt-get install -y /tmp/stackgrade.deb",
                               url, as_root, as_root);
    return g_strdup_printf("git clone --depth 1 %s /tmp/stackgrade && /tmp/stackgrade/scripts/setup"
                           " && %scmake --install /tmp/stackgrade/build",
                           url, as_root);
}

FileSet *ci_file_make(const char *system, const char *grader_url, GError **error)
{
    gsize index = 0;
    while (index < G_N_ELEMENTS(systems) && strcmp(systems[index].name, system) != 0)
        index++;
    if (index == G_N_ELEMENTS(systems)) {
        error_set(error, ERROR_INPUT, "--ci takes github or gitlab, not \"%s\"", system);
        return NULL;
    }
    /* These characters mean nothing to YAML, a shell or GitHub's expressions; nor is there room
     * for a password, which would be committed. */
    if (!grader_url ||
        !g_regex_match_simple("^https?://[\\w.:-]+/[\\w./~+%-]+\\z", grader_url, G_REGEX_RAW, 0)) {
        error_set(error, ERROR_INPUT,
                  "--ci needs --grader URL: the plain https address of stackgrade's git repository "
                  "or .deb, which your teacher has");
        return NULL;
    }
    g_autofree char *install = install_command(grader_url, systems[index].as_root);
    g_autoptr(GString) text = g_string_new(asset_text(systems[index].asset));
    g_string_replace(text, "INSTALL_COMMAND", install, 0);
    FileSet *files = fileset_new();
    fileset_add(files, systems[index].path, systems[index].path, text->str, -1);
    return files;
}
