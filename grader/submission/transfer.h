/* One attempt at a fetch, as fetch.c's child makes it. It may never return. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

/* In memory that the child shares with its parent. */
typedef struct {
    atomic_uint progress; /* changes whenever the server is heard from */
    gboolean done;
    gboolean may_pass; /* whether another attempt is worth making */
    char reason[1024]; /* why it failed */
} TransferReport;

void transfer_run(const char *path, const char *url, const char *secret, guint64 most_bytes,
                  TransferReport *report);
