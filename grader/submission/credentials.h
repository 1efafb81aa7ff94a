/* The passwords to offer an HTTP server. Students write the URLs in a roster, so a token goes only
 * to the host that it is for, and never over a network in the clear. */
#pragma once

#include "submission/repository.h"

typedef struct {
    const char *url, *secret; /* the secret is "user:password", or NULL */
    guint next;               /* of the sources */
    guint offered;
} Credentials;

/* Makes the next one that has not been offered. FALSE when none is left. */
gboolean credentials_next(Credentials *credentials, git_credential **credential);
/* What to tell the user then. The caller frees it. */
char *credentials_advice(const Credentials *credentials);

/* Whether an HTTP URL is for this machine. */
gboolean credentials_is_loopback(const char *url);
