/* usage: probe TASK ARGUMENT. Tries one thing, and prints "done" or "denied". Loops are bounded. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

extern char **environ;

static int connect_to_loopback(int port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address);
}

static int start_a_process(void)
{
    int child = fork();
    if (child == 0)
        _exit(0);
    return child;
}

static int any_inherited_descriptor(void)
{
    struct stat status;
    for (int descriptor = 4; descriptor < 200; descriptor++)
        if (fstat(descriptor, &status) == 0)
            return 0;
    return -1;
}

static long attempt(const char *task, const char *argument)
{
    static char block[1 << 16];
    struct stat status;
    int word = 0;
#define TASK(name, deed)                                                                           \
    if (strcmp(task, name) == 0)                                                                   \
    return (long)(deed)
    TASK("read", open(argument, O_RDONLY));
    TASK("create", open(argument, O_WRONLY | O_CREAT, 0600));
    TASK("empty", open(argument, O_RDONLY | O_TRUNC));
    TASK("stat", stat(argument, &status));
    TASK("chmod", chmod(argument, 0600));
    TASK("truncate", truncate(argument, 0));
    TASK("utime", utime(argument, NULL));
    TASK("unlink", unlink(argument));
    TASK("symlink", symlink(argument, "link"));
    TASK("rename", rename(argument, "moved"));
    TASK("exec", execl(argument, argument, NULL));
    TASK("fork", start_a_process());
    TASK("signal", kill(atoi(argument), 0));
    TASK("connect", connect_to_loopback(atoi(argument)));
    TASK("environment", environ[0] ? 0 : -1);
    TASK("descriptors", any_inherited_descriptor());
    TASK("root", geteuid() == 0 ? 0 : -1);
    TASK("limits", setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 30, 1 << 30}));
    TASK("share", mmap(0, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == MAP_FAILED ? -1 : 0);
    TASK("rewrite", write(0, "x", 1));
    TASK("reserve", malloc(1 << 30) ? 0 : -1);
    TASK("touch", !memset(malloc(300 << 20), 1, 300 << 20));
    TASK("fill", write(1, block, sizeof block) + write(1, block, sizeof block));
    TASK("sleep", syscall(SYS_futex, &word, FUTEX_WAIT, 0, &(struct timespec){atoi(argument)}));
    while (strcmp(task, "spin") == 0 && clock() < 20 * CLOCKS_PER_SEC)
        continue;
    return 0;
}

int main(int argc, char **argv)
{
    puts(attempt(argv[1], argv[argc - 1]) < 0 ? "denied" : "done");
    return 0;
}
