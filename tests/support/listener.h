#pragma once

#include <glib.h>

/* A new listening socket, on a free port. */
int listen_on_loopback(int *port);
gboolean listener_was_reached(int listener);
