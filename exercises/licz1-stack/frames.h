#ifndef FRAMES_H
#define FRAMES_H

#include <stdbool.h>

/* One stack, with room for 2,000 frames. Going past either end stops the program. */
void frame_push(int n);
int frame_pop(void);
bool frames_empty(void);

#endif
