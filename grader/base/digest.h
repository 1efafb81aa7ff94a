/* Content keys: SHA-256 over parts, each framed by its length so that no two lists collide. */
#pragma once

#include "base/fileset.h"

typedef GChecksum Digest;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, g_checksum_free)

/* `purpose` keeps keys of different things apart. */
Digest *digest_new(const char *purpose);
void digest_add(Digest *digest, const void *data, gsize size);
/* NULL differs from "". */
void digest_add_text(Digest *digest, const char *text);
void digest_add_number(Digest *digest, gint64 number);
/* Names and contents, in order; not the paths. */
void digest_add_files(Digest *digest, const FileSet *files);
/* This build of the grader, for results that its own code decides. */
void digest_add_grader(Digest *digest);
/* 64 hexadecimal digits, owned by the digest, which takes no more parts. */
const char *digest_finish(Digest *digest);
