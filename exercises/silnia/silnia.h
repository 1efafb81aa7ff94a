#ifndef SILNIA_H
#define SILNIA_H

/* n!, for n from 0 to 20. */
unsigned long long silnia(int n);

#endif
