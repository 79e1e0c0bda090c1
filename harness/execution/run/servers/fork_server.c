/* Preloaded into a C or C++ program, to fork it for each input. serving.py has the protocol.

   It stands in for __libc_start_main, which is called after the libraries' static initialisers and
   before the program's own. So every run starts clean. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 3, ERRORS = 4, EMPTY_LISTING = 48 };

static struct { long long cpu_us, wall_us; char arguments[1 << 16]; } order;

/* std::ios_base::Init, if the program has it. The streams would be set up again in every run. */
extern void hold_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void release_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

static void (**destructors)(void);
static size_t destructor_count;

static void find_destructors(void) {
    struct link_map *program = _r_debug.r_map;
    for (ElfW(Dyn) *entry = program->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_FINI_ARRAY) destructors = (void *)(program->l_addr + entry->d_un.d_ptr);
        if (entry->d_tag == DT_FINI_ARRAYSZ) destructor_count = entry->d_un.d_val / sizeof(void *);
    }
}

/* In place of the dynamic loader's, which also visits each library: a sixth of a small run. */
static void run_destructors(void) {
    for (size_t left = destructor_count; left > 0; left--) destructors[left - 1]();
}

static void set_timer(int kind, long long us) {
    struct itimerval timer = {{0, 0}, {us / 1000000, us % 1000000}};
    setitimer(kind, &timer, 0);
}

static long long microseconds(struct timeval time) { return time.tv_sec * 1000000LL + time.tv_usec; }

/* Returns only in a child. */
static void serve(int argc, char **argv) {
    int folder = open(".", O_RDONLY | O_DIRECTORY), status, index;
    char listing[1024], *word = order.arguments;
    struct rusage used;
    unsetenv("LD_PRELOAD");
    dup2(ERRORS, 2);
    close(ERRORS);
    if (hold_streams) hold_streams(&status), release_streams(&status);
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

int __libc_start_main(void *entry, int argc, char **argv, void *init, void *fini, void *at_exit, void *stack) {
    __typeof__(__libc_start_main) *start = dlsym(RTLD_NEXT, "__libc_start_main");
    find_destructors();
    serve(argc, argv);
    return start(entry, argc, argv, init, fini, run_destructors, stack);
}
