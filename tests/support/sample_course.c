#include "support/sample_course.h"

#include "support/support.h"

void write_sample_course(void)
{
    write_file("course/exercises/course.yaml",
               "title: Sample\n"
               "assignments:\n"
               "  - {id: first, exercises: [twice, order]} # " SAMPLE_SECRET "\n");
    write_file("course/exercises/twice/exercise.yaml",
               "title: Twice\n"
               "kind: c\n"
               "files: [twice.c]\n"
               "support: [../shared/twice.h]\n"
               "driver: driver.c\n"
               "tests:\n"
               "  - {name: zero, stdin: \"0\\n\"}\n"
               "  - {name: three, stdin: {file: three.txt}} # " SAMPLE_SECRET "\n"
               "  - {name: big, stdin: {file: big.txt}, points: 2, hidden: true}\n");
    write_file("course/exercises/twice/statement.md", "Return twice `n`.\n");
    write_file("course/exercises/twice/starter/twice.c", TWICE_STARTER);
    write_file("course/exercises/twice/three.txt", "3\n");
    write_file("course/exercises/twice/big.txt", SAMPLE_SECRET "\n");
    write_file("course/exercises/twice/notes.txt", SAMPLE_SECRET "\n");
    write_file("course/exercises/shared/twice.h", "int twice(int n);\n");
    write_file("course/exercises/twice/driver.c",
               "#include <stdio.h>\n#include \"twice.h\"\n"
               "int main(void)\n{\n    int n;\n    while (scanf(\"%d\", &n) == 1)\n"
               "        printf(\"%d\\n\", twice(n));\n    return 0;\n}\n");
    write_file("course/reference/twice/twice.c", "/* " SAMPLE_SECRET " */\n" TWICE_RIGHT);
    write_file("course/reference/twice/wrong/square/twice.c",
               "/* " SAMPLE_SECRET " */\n" TWICE_WRONG);
    write_file("course/reference/secret.txt", "a long secret " SAMPLE_SECRET "\n");
    write_file("course/exercises/order/exercise.yaml",
               "title: Order\n"
               "kind: quiz\n"
               "reveal: verdict\n"
               "questions:\n"
               "  - name: top\n"
               "    text: Push 1, 2, 3 and 4. What is on top?\n"
               "    ask: number\n"
               "    answer: 4\n"
               "    why: " SAMPLE_SECRET "\n");
}

void start_sample_course(void)
{
    write_sample_course();
    must_run("stackgrade handout --course course --out handout && "
             "stackgrade start work --course handout --student ana");
}
