#include "../c202/c202.h"

/* Each returns a new string, which the caller frees. */
char *reversed(const char *text);
char *mirrored(const char *text);
