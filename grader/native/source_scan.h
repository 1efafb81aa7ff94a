/* Finds lines in C source, only ever to point at them in a message; no verdict rests on it. */
#pragma once

#include "result/result.h"

/* The first line of the innermost loop that holds lines `first` to `last`; else that of a goto
 * that makes one; or 0. */
int source_scan_loop(const char *source, int first, int last);

/* The first line on which `word` stands outside comments and quotes, or 0. */
int source_scan_word(const char *source, const char *word);
/* Points `test` at that line in the first file that has one. */
void source_scan_locate(const FileSet *sources, const char *word, TestResult *test);
