/* The C library's functions that the runtime stands in for. */
#pragma once

#define SERVICE_NAMES                                                                              \
    "malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "strdup", "strndup", "exit",   \
        "_exit", "_Exit", "atexit", "system", "popen", "fork", "pthread_create", "fopen",          \
        "freopen", "gets", "getline", "getdelim"

/* Those whose work is counted, for a student's code that is metered: stackgrade_counted_NAME. */
#define COUNTED_NAMES "memcpy", "memmove", "memset", "strlen", "strcat"
