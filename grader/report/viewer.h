/* The stack viewer: a replay as one HTML page that needs no server, network or other file.
 *
 * It opens at the replay's focus when there is a fault, else at the first snapshot. A replay with
 * registers is drawn as a hardware stack: a word a row, growing down, with the register named "SP"
 * pointing at the last word that is not popped. One without is drawn as a pile of frames, in which
 * the value "?" is a slot that is not filled yet. Deep stacks are folded. The page holds only what
 * changes from one snapshot to the next, so its size follows the number of events. */
#pragma once

#include "base/snapshot.h"

/* The caller frees the page. */
char *viewer_page(const Replay *replay);
