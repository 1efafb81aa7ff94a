#ifndef REVERSE_H
#define REVERSE_H

#include <stdbool.h>

/* Yours. */
void reverse(void);

/* Given: stores the next number, or returns false when there are no more. */
bool read_number(int *number);
/* Given. */
void write_number(int number);

#endif
