#include "support/guide.h"
#include "support/support.h"

static const char *const pages[] = {"docs/ta.md", "docs/shards.md"};

START_TEST(a_guide_runs_as_it_is_shown)
{
    const char *project = keep(g_shell_quote(TEST_SOURCE_DIR));
    must_run("for name in scripts exercises reference; do ln -s %s/$name; done", project);
    run_guide(pages[_i]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_guide_runs_as_it_is_shown, 0, G_N_ELEMENTS(pages));
}
