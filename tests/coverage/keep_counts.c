/* Linked into every program by scripts/coverage, with --wrap=_exit. */
#include <stdlib.h>
#include <sys/resource.h>

void __gcov_dump(void);
_Noreturn void __real__exit(int status);

/* Fetchers, the janitor and an interrupted grader leave this way, which skips gcov's handler. */
_Noreturn void __wrap__exit(int status)
{
    __gcov_dump();
    __real__exit(status);
}

/* Under `ulimit -f`, half a write would spoil the counts of all other processes. */
__attribute__((constructor)) static void spare_the_counts(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        setenv("GCOV_PREFIX", "/dev/null", 1);
}
