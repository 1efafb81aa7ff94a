/* Temporary folders that do not outlive the process, even when it is killed. */
#pragma once

#include "base/disk.h"

/* The path of a new folder that only this user can open; g_autoptr(Scratch) removes it. */
typedef char Scratch;
Scratch *scratch_new(GError **error);
void scratch_free(Scratch *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
