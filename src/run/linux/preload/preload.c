/* Preloaded into a student's program. It derives entropy, clocks and the process id from the
 * game's seed, and skips sleeps. A constant seed is left alone, so that it still
 * shows. This is a convenience, not a guard: a program that evades it only runs in real time.
 * It can also turn the process into the server that server.rs describes.
 *
 * Students name their own functions `pause` or `write`, so system calls are made directly. */

#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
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
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAGIC 0x6172626974726fL /* as in mod.rs */
#define MICRO 1000L
#define MILLI 1000000L
#define SECOND 1000000000L
#define ALARM (1L << 62)    /* as in mod.rs */
#define MOST_SKIPS 100000
#define BUSY_WAIT_READS 2000
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define UNUSED __attribute__((unused))

/* The definition that this library hides. */
#define NEXT(name)                                              \
    ({                                                          \
        static __typeof__(name) *next;                          \
        next ? next : (next = dlsym(RTLD_NEXT, #name));         \
    })
#define SYSCALL NEXT(syscall)

/* Shared by every process of a game. The judge writes the first row. */
static struct game {
    int64_t magic, turn, seeded, seed, shown_pid, server_socket, today;
    int64_t was_refused, first_pid, seen_turn, skips, elapsed, hurried, draws;
} *game;

static long loaded_in;

/* Threads wait for one another against the kernel's clock, so their time passes at its pace. */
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

#include "entropy.h"
#include "keyboard.h"
#include "paths.h"
#include "files.h"
#include "clocks.h"
#include "waits.h"
#include "jvm.h"
