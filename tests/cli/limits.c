/* Each stated limit, through the real program and under a cap on its memory and CPU time. Past a
 * limit comes a message that names it. Below it, time grows in step with the input. */
#include <stdio.h>
#include <sys/resource.h>

#include "base/text.h"
#include "support/git_server.h"
#include "support/sample_course.h"
#include "support/support.h"

#ifdef __SANITIZE_ADDRESS__
#define CAP "ulimit -t 100; export ASAN_OPTIONS=hard_rss_limit_mb=2048; "
#else
#define CAP "ulimit -t 20; ulimit -S -v 524288; "
#endif

#define QUIZ "course/exercises/order/exercise.yaml"
#define CHECK_QUIZ "check work --course course -e order"
#define CHECK_COMMIT CHECK_QUIZ " --rev made"
/* Commits the listing on its standard input, as the tag "made". */
#define COMMIT_TREE "git tag -f made $(git commit-tree -m Made $(git mktree))"
#define IN_GIT "cd work && git init -q && sheet=$(git hash-object -w order/answers.txt) && "

typedef struct {
    const char *name;
    const char *make; /* shell that makes an input of size $n */
    const char *command;
    gint64 within; /* the command succeeds on this size; 0 where size is not the point */
    gint64 past;
    int status;
    const char *message;
} Limit;

static const Limit limits[] = {
    {"values in a spec", "(echo vary:; echo '  a:'; seq -f '  - %.0f' $n) >>" QUIZ, CHECK_QUIZ,
     320000, 3000000, 2, "limit of 4 MiB"},
    {"nesting in a spec", "(printf 'vary: '; yes [ | head -n $n) >>" QUIZ, CHECK_QUIZ, 0, 1000000,
     2, "more than 32 levels"},
    {"aliases of a long text",
     "(printf 'vary:\\n  a:\\n  - &long %01000000d\\n' 7; yes '  - *long' | head -n $n) >>" QUIZ,
     "handout --course course --out handout", 0, 100000, 2, "16 MiB of text"},
    {"questions",
     "seq -f '  - {name: q%.0f, text: T, ask: number, answer: 1}' 2 $n >>" QUIZ
     " && seq -f 'q%.0f = 1' 2 $n >>work/order/answers.txt",
     CHECK_QUIZ, 2000, 50000, 2, "at most 2000 questions"},
    {"a file of an exercise", "truncate -s $n course/exercises/twice/big.txt",
     "show twice --course course", 16 << 20, 1LL << 36, 2, "limit of 16 MiB"},
    {"a graded file",
     "yes '#' | head -c $((n < 1000000 ? n : 1000000)) >>work/order/answers.txt && "
     "truncate -s \\>$n work/order/answers.txt",
     CHECK_QUIZ, 1000000, 1LL << 36, 1, "limit for a file is 1 MiB"},
    {"files in a commit",
     IN_GIT "(seq -f \"100644 blob $sheet\t%.0f\" $n; printf '100644 blob %s\\tanswers.txt\\n' "
            "$sheet) | " COMMIT_TREE,
     CHECK_COMMIT, 99000, 300000, 1, "100,000 files and folders"},
    {"depth of a commit",
     "cd work && git init -q && printf 'commit refs/tags/made\\ncommitter S <s@example.org> 0 +0000"
     "\\ndata 0\\nM 644 inline %sanswers.txt\\ndata 7\\ntop = 4\\n' $(yes d/ | head -n $n | "
     "tr -d '\\n') | git fast-import --quiet",
     CHECK_COMMIT, 28, 1500, 1, "more than 32 deep"},
    {"an archive, unpacked", "truncate -s $n work/zeros && tar czSf work.tgz work",
     "check work.tgz --course course -e order", 500 << 20, 600 << 20, 1, "limit of 512 MiB"},
    {"a repository",
     "head -c $n /dev/urandom >work/noise && git -C work init -q && git -C work add . && "
     "git -C work commit -qm Noise && "
     "printf 'student,repo\\nana,http://127.0.0.1:%s/work\\n' $PORT >class.csv",
     "collect class.csv --course course --out out --fetch-limit 5", 4 << 20, 6 << 20, 3,
     "limit of 5 MiB"},
    {"a roster", "(echo student,repo; seq -f 's%.0f,work' $n) >class.csv",
     "batch class.csv --course course --out out -e order --student s1", 20000, 2000000, 2,
     "limit of 16 MiB"},
    {"lines of assembly", "(echo 'main: ret'; seq -f 'v%.0f equ 1' $n) >a.asm",
     "asm a.asm -o a.hex", 150000, 1000000, 1, "limit of 2,097,152 bytes"},
    {"macro expansion",
     "printf '.macro m a\\n.set x, \\\\a\\n.endm\\nmain: ret\\n.rept %d\\nm 1\\n.endr\\n' $n "
     ">a.asm",
     "asm a.asm -o a.hex", 120000, 500000, 1, "limit of 500,000 lines"},
    {"recorded events",
     "echo \"int f(int n) { return n; } int main(void) { for (int i = 0; i < $n; i++) f(i); }\" "
     ">a.c",
     "trace a.c", 24000, 2000000000, 1, "time-limit"},
};

static double cpu_of_children(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static const char *unwrapped(const char *text)
{
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
    return keep(g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL));
}

/* Returns the CPU seconds that the command took. */
static double try_size(const Limit *limit, gint64 size, int status, const char *message)
{
    must_run("rm -rf ./*");
    write_sample_course();
    write_file("work/order/answers.txt", "top = 4\n");
    int port = strstr(limit->make, "$PORT") ? serve_http((HttpServer){0}) : 0;
    must_run("n=%" G_GINT64_FORMAT " PORT=%d; %s", size, port, limit->make);
    double before = cpu_of_children();
    Outcome outcome = run(CAP "stackgrade %s", limit->command);
    double seconds = cpu_of_children() - before;
    const char *said = unwrapped(format("%s%s", outcome.out, outcome.err));
    ck_assert_msg(outcome.status == status, "%s: exit %d: %.2000s", limit->name, outcome.status,
                  said);
    assert_matches(said, message);
    printf("%s, %" G_GINT64_FORMAT ": exit %d in %.2f s\n", limit->name, size, status, seconds);
    return seconds;
}

START_TEST(past_a_limit_comes_a_quick_refusal)
{
    const Limit *limit = &limits[_i];
    try_size(limit, limit->past, limit->status, limit->message);
}

/* Four times the input takes sixteen times as long where the work is quadratic. */
START_TEST(below_a_limit_time_grows_in_step)
{
    const Limit *limit = &limits[_i];
    double quarter = try_size(limit, limit->within / 4, 0, "");
    ck_assert_double_lt(try_size(limit, limit->within, 0, ""), 8 * quarter + 0.5);
}

START_TEST(a_report_stays_small_whatever_is_printed)
{
    write_sample_course();
    write_file("class/ana/twice/twice.c",
               "#include <stdio.h>\nint twice(int n)\n{\n    for (int i = 0; i < 100000; i++) {\n"
               "        printf(\"<&\\1\\377>%s\", n ? \"\\n\" : \"\");\n"
               "        fputs(\"<&\\1\\377>\", stderr);\n    }\n    return 0;\n}\n");
    must_run("yes '/* a long file */' | head -n 50000 >>class/ana/twice/twice.c");
    must_run(CAP "stackgrade batch class --course course --out out -e twice");
    assert_matches(read_file("out/grades.csv"), "\nana,0,");
    ck_assert_str_eq(must_run("find out/reports -size +200k"), "");
    for (const char *const *name = WORDS("text", "json", "junit", "github"); *name; name++) {
        Outcome outcome = run(CAP "stackgrade check class/ana --course course --format %s", *name);
        ck_assert_int_eq(outcome.status, 1);
        ck_assert_uint_lt(strlen(outcome.out), 100 << 10);
    }
}

void add_tests(TCase *tests)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(limits); i++) {

        tcase_add_loop_test(tests, past_a_limit_comes_a_quick_refusal, i, i + 1);
        if (limits[i].within)
            tcase_add_loop_test(tests, below_a_limit_time_grows_in_step, i, i + 1);
    }
    tcase_add_test(tests, a_report_stays_small_whatever_is_printed);
}
