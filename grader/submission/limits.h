/* How much of a student's work is read. Each limit lies far above real use. */
#pragma once

enum {
    LIMIT_FILE_BYTES = 1 << 20, /* of a file that is graded; others are never read */
    LIMIT_TREE_ENTRIES = 100000,
    LIMIT_TREE_DEPTH = 32,
    LIMIT_GIT_RECORD_BYTES = 16 << 20, /* of a commit, or of one folder's listing */
    LIMIT_HISTORY_COMMITS = 100000,    /* searched for the last one before a deadline */
    LIMIT_HISTORY_BYTES = 64 << 20,
    LIMIT_ARCHIVE_BYTES = 512 << 20, /* unpacked */
    LIMIT_DOWNLOAD_MIB = 4096,       /* of a whole class's archive, unpacked */
    LIMIT_REPOSITORY_BYTES = 512 << 20,
    LIMIT_ROSTER_BYTES = 16 << 20,
};
