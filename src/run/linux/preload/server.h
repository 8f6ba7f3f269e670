/* The part of preload.c that forks a loaded program for each game. server.rs gives the orders. */

#define SERVE "ARBITRO_SERVE" /* as in warm_start.rs */
#define BEGIN 'b'             /* as in server.rs; any other order ends the game */

static int is_asked_to_serve(void) { return game && game->server_socket && getenv(SERVE); }

static void report(int socket, int32_t first, int32_t second) {
    int32_t words[] = {first, second};
    if (SYSCALL(SYS_write, socket, words, sizeof words) != sizeof words) SYSCALL(SYS_exit_group, 1);
}

static char read_order(int socket) {
    char order;
    if (SYSCALL(SYS_read, socket, &order, 1) != 1) SYSCALL(SYS_exit_group, 0);
    return order;
}

/* Reaps children until `player` is among them, killing it on any order. Reports how it ended, and
 * whether it left other processes behind. */
static void watch_game(pid_t player, int socket, int child_signals) {
    struct pollfd files[] = {{socket, POLLIN, 0}, {child_signals, POLLIN, 0}};
    struct signalfd_siginfo signal;
    int ending = -1, status;
    long child = 0;
    while (ending < 0) {
        if (SYSCALL(SYS_ppoll, files, 2L, NULL, NULL, 0L) < 0) continue;
        if (files[0].revents && read_order(socket)) SYSCALL(SYS_kill, player, SIGKILL);
        if (files[1].revents) SYSCALL(SYS_read, child_signals, &signal, sizeof signal);
        while ((child = SYSCALL(SYS_wait4, -1, &status, WNOHANG | __WALL, NULL)) > 0)
            if (child == player) ending = status;
    }
    report(socket, ending, child == 0);
}

/* Returns only in a new process, once for each game. */
static void serve_games(void) {
    int socket = game->server_socket;
    sigset_t all, before, child_ended;
    unsetenv(SERVE);
    /* A game may signal its whole process group. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    int child_signals = signalfd(-1, &child_ended, 0);
    if (child_signals < 0 || SYSCALL(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L)) SYSCALL(SYS_exit_group, 1);
    report(socket, 0, 0);
    for (;;) {
        if (read_order(socket) != BEGIN) continue;
        pid_t player = NEXT(fork)();
        if (player == 0) break;
        report(socket, player < 0 ? errno : 0, 0);
        if (player > 0) watch_game(player, socket, child_signals);
    }
    SYSCALL(SYS_close, socket);
    SYSCALL(SYS_close, child_signals);
    sigprocmask(SIG_SETMASK, &before, NULL);
    adopt_game();
}
