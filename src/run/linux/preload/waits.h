/* Sleeps, which are skipped where nobody could tell, and waits with a time limit. */

#define LONG_WAIT (50 * MILLI)
#define CONDITION_CHECK (10 * MILLI)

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

/* Spends a sleep that is not slept. Never returns if the turn is nothing but sleeps. */
static void skip(int64_t span) {
    notice_turn();
    /* The judge knows this endless wait by its unused last argument. */
    while (game->skips >= MOST_SKIPS) SYSCALL(SYS_ppoll, NULL, 0L, NULL, NULL, 0L, MAGIC);
    game->skips++;
    game->elapsed += span < SECOND * SECOND - game->elapsed ? span : 0;
}

/* Where other threads or processes may have work to do, a wait is real but carries its end in an unused
 * argument. Once nothing can run, the judge rings the alarm that ends first, with a signal. */
static PER_THREAD volatile int has_rung;

static void ring(UNUSED int number) { has_rung = 1; }

static int64_t hurried_time(void) {
    struct timespec now;
    NEXT(clock_gettime)(CLOCK_MONOTONIC, &now);
    return nanoseconds(&now) + game->hurried;
}

/* The argument for a wait of `span` that begins now. */
static int64_t set_alarm(int64_t span) {
    static int is_listening;
    if (!is_listening) sigaction(SIGURG, &(struct sigaction){.sa_handler = ring, .sa_flags = SA_RESTART}, NULL);
    is_listening = 1;
    has_rung = 0;
    return ALARM | (hurried_time() + (span < SECOND * SECOND ? span : SECOND * SECOND));
}

/* The result of such a wait. One that the alarm ended has run its full time, and the clocks follow. */
static int after_alarm(int64_t alarm, int result) {
    if (result >= 0 || errno != EINTR || !has_rung) return result;
    int64_t early = (alarm & ~ALARM) - hurried_time();
    if (early > 0) __atomic_add_fetch(&game->hurried, early, __ATOMIC_RELAXED);
    if (early > 0 && !game->seeded) game->elapsed += early;
    return 0;
}

static int doze(int64_t alarm, struct timespec *span) {
    return after_alarm(alarm, SYSCALL(SYS_ppoll, NULL, 0L, span, NULL, 0L, alarm));
}

static int rest(int64_t span, struct timespec *left) {
    struct timespec remaining = as_timespec(span);
    if (!game || span <= 0) return NEXT(nanosleep)(&remaining, left);
    if (owns_time() && is_alone()) return skip(span), 0;
    int result = doze(set_alarm(span), &remaining);
    if (left) *left = remaining;
    return waited(result, span);
}

int nanosleep(const struct timespec *span, struct timespec *left) { return rest(nanoseconds(span), left); }

int usleep(useconds_t span) { return rest(span * MICRO, NULL); }

unsigned sleep(unsigned span) {
    struct timespec left = {0, 0};
    return rest(span * SECOND, &left) ? left.tv_sec : 0;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *until, struct timespec *left) {
    if (!game) return NEXT(clock_nanosleep)(id, flags, until, left);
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

int epoll_pwait(int set, struct epoll_event *events, int count, int limit, const sigset_t *mask) {
    if (!game || limit <= 0 || mask) return waited(NEXT(epoll_pwait)(set, events, count, limit, mask), limit * MILLI);
    int64_t alarm = set_alarm(limit * MILLI);
    return waited(after_alarm(alarm, SYSCALL(SYS_epoll_pwait, set, events, count, limit, NULL, alarm)), limit * MILLI);
}

int epoll_wait(int set, struct epoll_event *events, int count, int limit) {
    return epoll_pwait(set, events, count, limit, NULL);
}

/* A deadline by the program's clock, as the kernel must be given it. */
struct deadline {
    struct timespec for_kernel;
    int64_t seeded_end, span;
};

/* Whether this thread has read Java's seeded clock, which its own waits must then move. */
static PER_THREAD int reads_java_clock;

static struct deadline deadline(clockid_t id, const struct timespec *until) {
    if (!game) return (struct deadline){*until, 0, 0};
    struct timespec now;
    NEXT(clock_gettime)(id, &now);
    int64_t span = nanoseconds(until) - (threaded ? nanoseconds(&now) + game->hurried : read_clock(id));
    span = span < 0 ? 0 : span;
    return (struct deadline){as_timespec(nanoseconds(&now) + span), game->elapsed + (span / MILLI + 1) * MILLI, span};
}

static int met(struct deadline deadline, int result, int has_timed_out) {
    int moves_clock = has_timed_out && seeded() && (!threaded || reads_java_clock);
    if (moves_clock && game->elapsed < deadline.seeded_end) game->elapsed = deadline.seeded_end;
    return result;
}

int sem_timedwait(sem_t *semaphore, const struct timespec *until) {
    struct deadline end = deadline(CLOCK_REALTIME, until);
    int result = NEXT(sem_timedwait)(semaphore, &end.for_kernel);
    return met(end, result, result && errno == ETIMEDOUT);
}

int sem_clockwait(sem_t *semaphore, clockid_t id, const struct timespec *until) {
    struct deadline end = deadline(id, until);
    int result = NEXT(sem_clockwait)(semaphore, id, &end.for_kernel);
    return met(end, result, result && errno == ETIMEDOUT);
}

int pthread_cond_clockwait(pthread_cond_t *signal, pthread_mutex_t *lock, clockid_t id, const struct timespec *until) {
    struct deadline end = deadline(id, until);
    int result = NEXT(pthread_cond_clockwait)(signal, lock, id, &end.for_kernel);
    return met(end, result, result == ETIMEDOUT);
}

/* A long wait of the first thread on a condition is how some languages sleep. It is spent in short dozes,
 * which the judge can end. Each returns as a spurious wake-up, so the caller still sees its condition met. */
static int dozes_instead(pthread_mutex_t *lock, int64_t span) {
    if (!game || !threaded || span < LONG_WAIT || SYSCALL(SYS_gettid) != loaded_in) return 0;
    pthread_mutex_unlock(lock);
    doze(set_alarm(span), &(struct timespec){0, CONDITION_CHECK});
    pthread_mutex_lock(lock);
    return 1;
}

int pthread_cond_timedwait(pthread_cond_t *signal, pthread_mutex_t *lock, const struct timespec *until) {
    static __typeof__(pthread_cond_timedwait) *current;
#ifdef __GLIBC__
    /* Before glibc 2.36, `dlsym` finds the version for condition variables of another layout. */
    if (!current) current = dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
#endif
    if (!current) current = NEXT(pthread_cond_timedwait);
    /* The variable does not say which clock it uses, but only a date is this large. */
    struct deadline end = deadline(until->tv_sec > SECOND ? CLOCK_REALTIME : CLOCK_MONOTONIC, until);
    if (dozes_instead(lock, end.span)) return 0;
    int result = current(signal, lock, &end.for_kernel);
    return met(end, result, result == ETIMEDOUT);
}
