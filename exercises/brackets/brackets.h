#ifndef BRACKETS_H
#define BRACKETS_H

/* The index of the first wrong closing bracket; the length if one is missing; else -1. */
int find_bad_bracket(const char *text);

#endif
