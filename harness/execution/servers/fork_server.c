/* Preloaded into a C or C++ program, to run it once for each input. server.py has the protocol.

   It stands in for __libc_start_main, which is called after the libraries' static initialisers and
   before the program's own. Most of the cost of a small run after fork is page tables and page
   faults. So the server forks a worker, which starts each run with vfork and then restores its own
   memory from a snapshot. After a crash, or a run that took much memory, a new worker is forked. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 3, ERRORS = 4, EMPTY_LISTING = 48, MIB = 1 << 20, MESSAGE = 1 << 16 };
enum { IS_CUT = 4 };
enum { MAX_REGIONS = 256, SMALL_REGION = 1 << 18, WIPED_STACK = 1 << 15, MUCH_KIB = 1 << 14 };

struct Order { long long cpu_us, wall_us, batch_size; char body[MESSAGE]; };
struct Reply { long long status, cpu_us, peak_kib, flags, output_size, errors_size; };
struct Worker { int folder, is_spent; size_t runs; };

static struct { void *main; int argc; char **argv; void *init, *fini, *loader_fini, *stack; } start;
static int (*start_main)(void *, int, char **, void *, void *, void *, void *);

/* Writable memory. The first `kept` bytes of a region are in `copy`; the rest was never touched. */
static struct Region { char *start, *copy; size_t size, kept; } regions[MAX_REGIONS];
static long heap_end;
static size_t page_size, deep_stack;

/* So that a large static array is not copied. */
static size_t bytes_to_keep(const struct Region *region) {
    size_t pages = region->size / page_size;
    unsigned char resident[pages];
    if (region->size > SMALL_REGION && mincore(region->start, region->size, resident) == 0)
        while (pages > 0 && !(resident[pages - 1] & 1)) pages--;
    return pages * page_size;
}

/* It finds none without /proc. It does not use the heap, which a run expects to be fresh. */
static void find_regions(void) {
    char text[MAX_REGIONS * 64], access, *line, *rest, *end;
    int maps = open("/proc/self/maps", O_RDONLY), size = 0, more;
    struct Region *region = regions;
    while ((more = read(maps, text + size, sizeof text - 1 - size)) > 0) size += more;
    close(maps);
    text[size == sizeof text - 1 ? 0 : size] = 0;
    for (line = strtok_r(text, "\n", &rest); line; line = strtok_r(0, "\n", &rest)) {
        sscanf(line, "%p-%p %*c%c", &region->start, &end, &access);
        if (access == 'w' && !strstr(line, "[stack]") && region < regions + MAX_REGIONS - 1)
            region->size = end - region->start, region++;
    }
}

/* `regions` is itself in a region, so it is filled in before anything is copied. */
static void take_snapshot(void) {
    struct Region *each;
    find_regions();
    heap_end = syscall(SYS_brk, 0);
    for (each = regions; each->size; each++) {
        each->kept = bytes_to_keep(each);
        each->copy = mmap(0, each->kept + 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    for (each = regions; each->size; each++) {
        memcpy(each->copy, each->start, each->kept);
        mprotect(each->copy, each->kept + 1, PROT_READ); /* A run may write out of bounds. */
    }
}

/* What a run has mapped stays, but nothing points to it any more. */
static void restore_snapshot(void) {
    syscall(SYS_brk, heap_end);
    for (struct Region *each = regions; each->size; each++) {
        memcpy(each->start, each->copy, each->kept);
        if (each->kept < each->size)
            madvise(each->start + each->kept, each->size - each->kept, MADV_DONTNEED);
    }
}

/* In a real launch the top of the stack holds what the loader left there, and the rest is zero.
   So the top is filled with `garbage`, which also saves page faults, and the rest is given back. */
__attribute__((noinline)) static void wipe_stack(int garbage) {
    char below[WIPED_STACK];
    size_t end = ((size_t)below & -page_size) - page_size;
    madvise((char *)end - deep_stack, deep_stack, MADV_DONTNEED);
    memset(below, garbage, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory"); /* Or the compiler would drop the memset. */
}

/* The kernel maps nothing else within the stack's limit. The server itself uses under a MiB. */
static size_t unused_stack_bytes(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur < 2 * MIB) return 0;
    return ((limit.rlim_cur < 1024 * MIB ? limit.rlim_cur : 1024 * MIB) - MIB) & -page_size;
}

static void set_timer(int kind, long long us) {
    struct itimerval timer = {{0, 0}, {us / 1000000, us % 1000000}};
    setitimer(kind, &timer, 0);
}

static long long microseconds(struct timeval time) { return time.tv_sec * 1000000LL + time.tv_usec; }

/* Gives the id of the run's process, once that has ended. */
__attribute__((noinline)) static pid_t run(struct Order *order, char *word, int garbage) {
    for (int index = 1; index < start.argc; index++) start.argv[index] = word, word += strlen(word) + 1;
    for (int stream = 0; stream < 3; stream++) lseek(stream, 0, SEEK_SET);
    pid_t child = vfork();
    if (child) return child;
    close(CONTROL);
    set_timer(ITIMER_PROF, order->cpu_us);
    set_timer(ITIMER_REAL, order->wall_us);
    wipe_stack(garbage);
    _exit(start_main(start.main, start.argc, start.argv, start.init, start.fini, start.loader_fini, start.stack));
}

/* Runs the program once, on what descriptor 0 holds. */
static struct Reply serve(struct Worker *worker, struct Order *order, char *arguments) {
    /* An unset variable is by turns negative, positive and zero, since any of them may be wrong. */
    static const unsigned char garbage[] = {0xAB, 0x5A, 0xAB, 0x5A, 0xAB, 0x5A, 0};
    struct rusage used;
    char listing[1024];
    int status;
    pid_t child = run(order, arguments, garbage[worker->runs++ % sizeof garbage]);
    if (child < 0 || wait4(child, &status, 0, &used) <= 0) _exit(1);
    worker->is_spent = !WIFEXITED(status) || used.ru_maxrss > MUCH_KIB || !regions[0].size;
    if (!worker->is_spent) restore_snapshot();
    lseek(worker->folder, 0, SEEK_SET);
    return (struct Reply){
        status, microseconds(used.ru_utime) + microseconds(used.ru_stime), used.ru_maxrss,
        syscall(SYS_getdents64, worker->folder, listing, sizeof listing) > EMPTY_LISTING,
        lseek(1, 0, SEEK_CUR), lseek(2, 0, SEEK_CUR),
    };
}

/* Runs the inputs of a batch until its time or the reply is full. Gives the size of the reply. */
static size_t serve_batch(struct Worker *worker, struct Order *order, char *replies) {
    char *item = order->body, *end = replies;
    long long sizes[2], spent_us = 0;
    while (order->batch_size-- && spent_us < order->cpu_us && !worker->is_spent) {
        memcpy(sizes, item, sizeof sizes), item += sizeof sizes;
        if (pwrite(0, item, sizes[0], 0) != sizes[0] || ftruncate(0, sizes[0])) _exit(1);
        struct Reply reply = serve(worker, order, item + sizes[0]);
        item += sizes[0] + sizes[1], spent_us += reply.cpu_us;
        long long room = replies + MESSAGE - end - 2 * (long long)sizeof reply;
        if (reply.output_size < 0 || reply.errors_size < 0) reply.flags |= IS_CUT;
        if (reply.output_size + reply.errors_size > room) reply.flags |= IS_CUT;
        memcpy(end, &reply, sizeof reply), end += sizeof reply;
        if (reply.flags) break;
        if (pread(1, end, reply.output_size, 0) != reply.output_size) _exit(1);
        end += reply.output_size;
        if (reply.errors_size && pread(2, end, reply.errors_size, 0) != reply.errors_size) _exit(1);
        end += reply.errors_size;
    }
    return end - replies;
}

/* Gives 0 if a new worker is to go on. */
static int work(int folder) {
    struct Worker worker = {folder, 0, 0};
    struct Order order;
    char replies[MESSAGE];
    while (!worker.is_spent) {
        size_t size = sizeof(struct Reply);
        if (read(CONTROL, &order, sizeof order) <= 0) return 1;
        if (order.batch_size) {
            size = serve_batch(&worker, &order, replies);
        } else {
            struct Reply reply = serve(&worker, &order, order.body);
            memcpy(replies, &reply, size);
        }
        if (write(CONTROL, replies, size) < 0) return 1;
    }
    return 0;
}

int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack) {
    int folder = open(".", O_RDONLY | O_DIRECTORY), status = 0;
    start = (__typeof__(start)){main, argc, argv, init, fini, loader_fini, stack};
    start_main = dlsym(RTLD_NEXT, "__libc_start_main");
    unsetenv("LD_PRELOAD");
    dup2(ERRORS, 2);
    close(ERRORS);
    page_size = getpagesize(), deep_stack = unused_stack_bytes();
    take_snapshot();
    while (status == 0) {
        if (fork() == 0) _exit(work(folder));
        if (wait(&status) < 0) break;
    }
    _exit(0);
}
