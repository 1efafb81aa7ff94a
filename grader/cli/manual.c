#include "cli/manual.h"

#include "base/asset.h"

GArray *manual_options(const Command *command)
{
    Invocation unused = {0};
    g_autoptr(GArray) entries = command_options(command, &unused);
    GArray *options = g_array_new(FALSE, FALSE, sizeof(ManualOption));
    for (guint i = 0; i < entries->len; i++) {
        const GOptionEntry *entry = &g_array_index(entries, GOptionEntry, i);
        ManualOption option = {entry->long_name, entry->short_name, entry->arg_description,
                               entry->description, entry->arg == G_OPTION_ARG_FILENAME_ARRAY};
        if (!(entry->flags & G_OPTION_FLAG_HIDDEN))
            g_array_append_val(options, option);
    }
    return options;
}

static char *usage_of(const Command *command)
{
    return g_strchomp(g_strdup_printf("stackgrade %s %s", command->name,
                                      command->arguments ? command->arguments : ""));
}

static char *spelling_of(const ManualOption *option)
{
    GString *text = g_string_new(NULL);
    if (option->letter)
        g_string_append_printf(text, "-%c, ", option->letter);
    g_string_append_printf(text, "--%s", option->name);
    if (option->value)
        g_string_append_printf(text, " %s", option->value);
    return g_string_free(text, FALSE);
}

static void add_roff(GString *out, const char *before, const char *text, const char *after)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "\"", "\\(dq", 0);
    g_string_append_printf(out, "%s\\&%s%s\n", before, escaped->str, after);
}

static void write_man(GString *out)
{
    g_autoptr(GString) commands = g_string_new(NULL);
    for (const Command *const *command = all_commands; *command; command++) {
        g_autofree char *usage = usage_of(*command);
        add_roff(commands, ".SS ", usage, "");
        add_roff(commands, "", (*command)->summary, ".");
        g_autoptr(GArray) options = manual_options(*command);
        for (guint i = 0; i < options->len; i++) {
            const ManualOption *option = &g_array_index(options, ManualOption, i);
            g_autofree char *spelling = spelling_of(option);
            add_roff(commands, ".TP\n.B ", spelling, "");
            add_roff(commands, "", option->description, ".");
        }
    }
    g_string_append(out, asset_text("cli/assets/stackgrade.1"));
    g_string_replace(out, "@VERSION@", STACKGRADE_VERSION, 0);
    g_string_replace(out, "@COMMANDS@\n", commands->str, 0);
}

static void write_markdown(GString *out)
{
    g_string_append(out, asset_text("cli/assets/commands.md"));
    for (const Command *const *command = all_commands; *command; command++) {
        g_autofree char *usage = usage_of(*command);
        g_string_append_printf(out, "\n## %s\n\n    %s\n\n%s.\n", (*command)->name, usage,
                               (*command)->summary);
        g_autoptr(GArray) options = manual_options(*command);
        if (options->len > 0)
            g_string_append(out, "\n| option | meaning |\n|---|---|\n");
        for (guint i = 0; i < options->len; i++) {
            const ManualOption *option = &g_array_index(options, ManualOption, i);
            g_autofree char *spelling = spelling_of(option);
            g_autoptr(GString) cells = g_string_new(NULL);
            g_string_printf(cells, "`%s`\t%s", spelling, option->description);
            g_string_replace(cells, "|", "\\|", 0);
            g_string_replace(cells, "\t", " | ", 0);
            g_string_append_printf(out, "| %s |\n", cells->str);
        }
    }
}

static const char *const formats[] = {"markdown", "man", "bash", "zsh", NULL};
static void (*const writers[])(GString *) = {write_markdown, write_man, completion_write_bash,
                                             completion_write_zsh};

static int run(const Invocation *invocation, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (gsize i = 0; formats[i]; i++)
        if (strcmp(formats[i], invocation->format) == 0)
            writers[i](out);
    invocation_write(invocation, out->str, error);
    return 0;
}

const Command manual_command = {
    .name = "manual",
    .arguments = "",
    .summary = "Write the reference of commands, the man page or a shell's completion",
    .common = OPTION_OUTPUT,
    .formats = formats,
    .run = run,
};
