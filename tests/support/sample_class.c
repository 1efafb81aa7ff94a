#include "support/sample_class.h"

static void hand_in_twice(const char *student, const char *code, gboolean with_quiz)
{
    write_file(format("repos/%s/twice/twice.c", student), code);
    if (with_quiz)
        write_file(format("repos/%s/order/answers.txt", student), "top = 4\n");
    commit_all(format("repos/%s", student));
}

void write_sample_class(void)
{
    write_sample_course();
    write_file("roster.csv", "student,name,section,repo\n"
                             "ana,Ana Žagar,A,repos/ana\n"
                             "bor," SAMPLE_MARKUP ",B,repos/bor\n"
                             "cene,Cene Kos,A,repos/cene\n"
                             "dora,Dora Lah,B,repos/dora\n"
                             "eva,Eva Zupan,A,repos/eva\n"
                             "filip,Filip Mlakar,B,repos/nowhere\n");
    hand_in_twice("ana", TWICE_RIGHT, TRUE);
    hand_in_twice("bor",
                  "#include <stdio.h>\r\nint twice(int n) /* \xFF */\r\n{\r\n"
                  "    if (n) puts(\"" SAMPLE_MARKUP "\");\r\n    return n * n;\r\n}\r\n",
                  FALSE);
    hand_in_twice("cene", TWICE_WRONG, TRUE);
    hand_in_twice("dora", "int twice(int n)\n{\n    int *none = 0;\n    return n ? *none : 0;\n}\n",
                  FALSE);
    hand_in_twice("eva", TWICE_STARTER, FALSE);
}

void grade_sample_class(void)
{
    Outcome outcome = run("stackgrade batch roster.csv --course course --out out");
    assert_matches(format("%s%s", outcome.out, outcome.err), "out/site/index.html");
}
