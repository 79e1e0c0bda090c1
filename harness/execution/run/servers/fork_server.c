/* Preloaded into a C or C++ program, to fork it for each input. serving.py has the protocol.

   A preloaded library's constructor runs before the program's own static initialisers, so every
   run starts clean. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 3, ERRORS = 4, EMPTY_LISTING = 48 };

static struct { long long cpu_us, wall_us; char arguments[1 << 16]; } order;

/* std::locale::classic(), if the program has it. It would be set up again in every run. */
extern void classic_locale(void) __asm__("_ZNSt6locale7classicEv") __attribute__((weak));

static void set_timer(int kind, long long us) {
    struct itimerval timer = {{0, 0}, {us / 1000000, us % 1000000}};
    setitimer(kind, &timer, 0);
}

static long long microseconds(struct timeval time) { return time.tv_sec * 1000000LL + time.tv_usec; }

__attribute__((constructor)) static void serve(int argc, char **argv) {
    int folder = open(".", O_RDONLY | O_DIRECTORY), status, index;
    char listing[1024], *word = order.arguments;
    struct rusage used;
    unsetenv("LD_PRELOAD");
    dup2(ERRORS, 2);
    close(ERRORS);
    if (classic_locale) classic_locale();
    while (read(CONTROL, &order, sizeof order) > 0) {
        for (index = 0; index < 3; index++) lseek(index, 0, SEEK_SET);
        pid_t child = fork();
        if (child == 0) {
            close(CONTROL);
            close(folder);
            for (index = 1; index < argc; index++) argv[index] = word, word += strlen(word) + 1;
            set_timer(ITIMER_PROF, order.cpu_us);
            set_timer(ITIMER_REAL, order.wall_us);
            return;
        }
        if (child < 0 || wait4(child, &status, 0, &used) < 0) break;
        lseek(folder, 0, SEEK_SET);
        long long reply[] = {
            status, microseconds(used.ru_utime) + microseconds(used.ru_stime), used.ru_maxrss,
            syscall(SYS_getdents64, folder, listing, sizeof listing) > EMPTY_LISTING,
            lseek(1, 0, SEEK_CUR), lseek(2, 0, SEEK_CUR),
        };
        if (write(CONTROL, reply, sizeof reply) < 0) break;
    }
    _exit(0);
}
