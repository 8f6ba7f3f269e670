/* Preloaded into a student's program. It derives entropy, clocks and the process id from the
 * game's seed, and skips sleeps. `srand` and `rand` are left alone, so a constant seed still
 * shows. This is a convenience, not a guard: a program that evades it only runs in real time.
 * It can also turn the process into the server that server.rs describes.
 *
 * Students name their own functions `pause` or `write`, so system calls are made directly. */

#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAGIC 0x6172626974726fL /* as in preload.rs */
#define MICRO 1000L
#define MILLI 1000000L
#define SECOND 1000000000L
#define SHORT_PAUSE (250 * MILLI) /* these two as in idleness.rs */
#define SHORT_PAUSE_DISCOUNT 5
#define BUSY_WAIT_READS 2000

/* The definition that this library hides. */
#define NEXT(name)                                              \
    ({                                                          \
        static __typeof__(name) *next;                          \
        next ? next : (next = dlsym(RTLD_NEXT, #name));         \
    })
#define SYSCALL NEXT(syscall)

/* Shared by every process of a game. The judge writes the first row. */
static struct game {
    int64_t magic, turn, seeded, seed, shown_pid, allowance, server_socket;
    int64_t first_pid, seen_turn, slept, clock_reads, elapsed, draws;
} *game;

static long loaded_in;

/* Threads wait for one another against the kernel's clock, so they get real time. */
static int threaded;

static void adopt_game(void) {
    loaded_in = SYSCALL(SYS_getpid);
    if (game && !game->first_pid) game->first_pid = loaded_in;
}

#include "server.h"

__attribute__((constructor)) static void join_game(void) {
    const char *number = getenv("ARBITRO_GAME");
    int saved = errno, file = number ? atoi(number) : -1;
    int64_t magic = 0;
    if (SYSCALL(SYS_pread64, file, &magic, sizeof magic, 0L) > 0 && magic == MAGIC) {
        void *page = mmap(NULL, sizeof *game, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        game = page == MAP_FAILED ? NULL : page;
        adopt_game();
        if (is_asked_to_serve()) serve_games();
    }
    errno = saved;
}

/* An interpreter asks to serve from here, once it has loaded the program. */
pid_t fork(void) {
    if (!is_asked_to_serve()) return NEXT(fork)();
    serve_games();
    return 0;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *options, void *(*run)(void *), void *data) {
    threaded = 1;
    return NEXT(pthread_create)(thread, options, run, data);
}

/* On Windows this discards the rest of the line, and programs written there rely on it. */
int fflush(FILE *stream) {
    if (stream != stdin || !getenv("ARBITRO_PURGE_INPUT")) return NEXT(fflush)(stream);
    __fpurge(stream);
    return 0;
}

/* Some programs clear the screen on every turn, and two processes for that cost more than the rest
 * of the game. This does what the stand-in commands of support.rs do. */
int system(const char *command) {
    static const char clear[] = "\033[H\033[2J";
    if (!command || (strcmp(command, "clear") && strcmp(command, "cls"))) return NEXT(system)(command);
    return SYSCALL(SYS_write, 1, clear, sizeof clear - 1) < 0 ? -1 : 0;
}

/* Process id */

pid_t getpid(void) {
    long real = SYSCALL(SYS_getpid);
    return game && real == game->first_pid ? game->shown_pid : real;
}

int kill(pid_t pid, int number) {
    return SYSCALL(SYS_kill, game && pid == game->shown_pid ? game->first_pid : pid, number);
}

/* Entropy */

static int seeded(void) { return game && game->seeded; }

static uint64_t scramble(uint64_t value) {
    for (int round = 0; round < 3; round++) value = (value ^ value >> 31) * 0x9e3779b97f4a7c15u + 1;
    return value ^ value >> 32;
}

/* Values at negative places start the clocks; the others are the stream of entropy. */
static uint64_t value_at(int64_t place) { return scramble(scramble(game->seed) + place); }

static void fill(void *buffer, size_t size) {
    for (size_t done = 0; done < size; done += 8) {
        uint64_t value = value_at(__atomic_fetch_add(&game->draws, 1, __ATOMIC_RELAXED));
        memcpy((char *)buffer + done, &value, size - done < 8 ? size - done : 8);
    }
}

ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    if (!seeded()) return SYSCALL(SYS_getrandom, buffer, size, flags);
    fill(buffer, size);
    return size;
}

int getentropy(void *buffer, size_t size) { return getrandom(buffer, size, 0) < 0 ? -1 : 0; }

void arc4random_buf(void *buffer, size_t size) { getentropy(buffer, size); }

uint32_t arc4random(void) {
    uint32_t value = 0;
    arc4random_buf(&value, sizeof value);
    return value;
}

uint32_t arc4random_uniform(uint32_t bound) { return (uint64_t)arc4random() * bound >> 32; }

/* std::random_device::_M_getval(), which would ask the processor. */
unsigned _ZNSt13random_device9_M_getvalEv(void) { return arc4random(); }

/* Interpreters built for old systems reach getrandom this way. */
long syscall(long number, ...) {
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom) return getrandom((void *)a[0], a[1], a[2]);
    return SYSCALL(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

/* A pipe full of seeded bytes if `path` is a random device, else -1. */
static int seeded_device(const char *path) {
    int ends[2];
    char block[4096];
    if (!seeded() || threaded || !path) return -1;
    if (strcmp(path, "/dev/urandom") && strcmp(path, "/dev/random")) return -1;
    if (SYSCALL(SYS_pipe2, ends, O_NONBLOCK)) return -1;
    do fill(block, sizeof block);
    while (SYSCALL(SYS_write, ends[1], block, sizeof block) > 0);
    SYSCALL(SYS_close, ends[1]);
    return ends[0];
}

#define REPLACE_OPEN(name)                                                        \
    int name(const char *path, int flags, ...) {                                  \
        va_list list;                                                             \
        va_start(list, flags);                                                    \
        int mode = va_arg(list, int), device = seeded_device(path);               \
        va_end(list);                                                             \
        return device < 0 ? NEXT(name)(path, flags, mode) : device;               \
    }                                                                             \
    FILE *f##name(const char *path, const char *mode) {                           \
        int device = seeded_device(path);                                         \
        return device < 0 ? NEXT(f##name)(path, mode) : fdopen(device, "r");      \
    }
REPLACE_OPEN(open)
#ifdef __GLIBC__
REPLACE_OPEN(open64)
#endif

/* Clocks */

static int owns_time(void) { return game && !threaded; }

static int64_t nanoseconds(const struct timespec *span) {
    return span->tv_sec > 4 * SECOND ? 4 * SECOND * SECOND : span->tv_sec * SECOND + span->tv_nsec;
}

static void notice_turn(void) {
    if (game->seen_turn == game->turn) return;
    /* A person takes a moment to type, and a program that seeds again counts on it. */
    if (game->seeded) game->elapsed += (game->turn - game->seen_turn) * SECOND;
    game->seen_turn = game->turn;
    game->slept = game->clock_reads = 0;
}

/* Seeded clocks start behind the kernel's, so a deadline handed to it is never far away. */
static int64_t seeded_start(clockid_t id) {
    if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE)
        return 1400000000 * SECOND + value_at(-1) % (300000000 * SECOND);
    return value_at(-2) % (10 * SECOND);
}

int clock_gettime(clockid_t id, struct timespec *now) {
    int failed = NEXT(clock_gettime)(id, now);
    if (failed || !owns_time()) return failed;
    notice_turn();
    /* A loop that watches the clock is a delay: hurry it. */
    if (++game->clock_reads > BUSY_WAIT_READS) game->elapsed += MILLI;
    if (game->seeded) game->elapsed += MICRO + value_at(-3 - game->clock_reads) % (4 * MICRO);
    int64_t shown = (game->seeded ? seeded_start(id) : nanoseconds(now)) + game->elapsed;
    *now = (struct timespec){shown / SECOND, shown % SECOND};
    return 0;
}

static int64_t read_clock(clockid_t id) {
    struct timespec now = {0, 0};
    clock_gettime(id, &now);
    return nanoseconds(&now);
}

time_t time(time_t *copy) {
    time_t now = read_clock(CLOCK_REALTIME) / SECOND;
    return copy ? (*copy = now) : now;
}

int gettimeofday(struct timeval *now, void *zone) {
    int64_t shown = read_clock(CLOCK_REALTIME);
    if (zone) memset(zone, 0, sizeof(struct timezone));
    *now = (struct timeval){shown / SECOND, shown % SECOND / MICRO};
    return 0;
}

int timespec_get(struct timespec *now, int base) { return clock_gettime(CLOCK_REALTIME, now) ? 0 : base; }

clock_t clock(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID) / MICRO; }

/* Sleeps */

/* A process that was forked, or has children, may be sleeping to let another one work. */
static int is_alone(void) {
    siginfo_t child;
    int saved = errno;
    int childless = SYSCALL(SYS_waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT, NULL) < 0;
    errno = saved;
    return childless && SYSCALL(SYS_getpid) == loaded_in;
}

/* Passes on the result of a real wait, and moves a seeded clock if the wait ran its full time. */
static int waited(int result, int64_t span) {
    if (result == 0 && span > 0 && owns_time() && game->seeded) game->elapsed += span;
    return result;
}

static int rest(int64_t span, struct timespec *left) {
    struct timespec whole = {span / SECOND, span % SECOND};
    if (!owns_time() || span < 0 || !is_alone()) return waited(NEXT(nanosleep)(&whole, left), span);
    notice_turn();
    int64_t cost = span < SHORT_PAUSE ? span / SHORT_PAUSE_DISCOUNT : span;
    if (cost > game->allowance - game->slept) {
        if (left) *left = whole;
        /* The judge knows this endless wait by its unused last argument. */
        return SYSCALL(SYS_ppoll, NULL, 0L, NULL, NULL, 0L, MAGIC);
    }
    game->slept += cost;
    game->elapsed += span;
    return 0;
}

int nanosleep(const struct timespec *span, struct timespec *left) { return rest(nanoseconds(span), left); }

int usleep(useconds_t span) { return rest(span * MICRO, NULL); }

unsigned sleep(unsigned span) {
    struct timespec left = {0, 0};
    return rest(span * SECOND, &left) ? left.tv_sec : 0;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *until, struct timespec *left) {
    if (!owns_time()) return NEXT(clock_nanosleep)(id, flags, until, left);
    int64_t span = nanoseconds(until) - (flags & TIMER_ABSTIME ? read_clock(id) : 0);
    return span > 0 && rest(span, left) ? errno : 0;
}

int select(int count, fd_set *in, fd_set *out, fd_set *errors, struct timeval *limit) {
    int64_t span = limit ? nanoseconds(&(struct timespec){limit->tv_sec, limit->tv_usec * MICRO}) : 0;
    if (count == 0 && limit) return rest(span, NULL);
    return waited(NEXT(select)(count, in, out, errors, limit), span);
}

int poll(struct pollfd *files, nfds_t count, int limit) {
    if (count == 0 && limit > 0) return rest(limit * MILLI, NULL);
    return waited(NEXT(poll)(files, count, limit), limit * MILLI);
}

int ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit, const sigset_t *mask) {
    return waited(NEXT(ppoll)(files, count, limit, mask), limit ? nanoseconds(limit) : 0);
}

int epoll_wait(int set, struct epoll_event *events, int count, int limit) {
    return waited(NEXT(epoll_wait)(set, events, count, limit), limit * MILLI);
}
