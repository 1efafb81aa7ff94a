#include <sys/stat.h>

#include "base/disk.h"
#include "support/support.h"

enum {
    SECONDS_A_TEST = 600
};

static char *root;

static void enter_new_folder(void)
{
    g_autofree char *folder = g_build_filename(root, "XXXXXX", NULL);
    ck_assert(g_mkdtemp_full(folder, 0755) && chdir(folder) == 0);
    g_setenv("HOME", folder, TRUE);
}

static void isolate_environment(void)
{
    static const char *const unset[] = {"NO_COLOR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
                                        "GIT_DIR",  "SSH_AUTH_SOCK",   "GITHUB_STEP_SUMMARY"};
    for (gsize i = 0; i < G_N_ELEMENTS(unset); i++)
        g_unsetenv(unset[i]);
    g_autofree char *programs = g_path_get_dirname(TEST_STACKGRADE);
    g_setenv("PATH", format("%s:%s", programs, g_getenv("PATH")), TRUE);
    g_setenv("STACKGRADE_CACHE", format("%s/cache", root), TRUE);
    g_setenv("GIT_CONFIG_NOSYSTEM", "1", TRUE);
    g_setenv("GIT_AUTHOR_NAME", "Student", TRUE);
    g_setenv("GIT_COMMITTER_NAME", "Student", TRUE);
    g_setenv("EMAIL", "student@example.org", TRUE);
}

int main(void)
{
    root = g_dir_make_tmp("stackgrade-test-XXXXXX", NULL);
    if (!root || chmod(root, 0755) != 0)
        return 1;
    umask(022);
    isolate_environment();
    check_set_max_msg_size(32768);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, SECONDS_A_TEST);
    tcase_add_checked_fixture(tests, enter_new_folder, NULL);
    add_tests(tests);
    Suite *suite = suite_create("stackgrade");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    gboolean passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    disk_remove(root);
    return passed ? 0 : 1;
}
