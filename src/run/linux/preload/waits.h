/* Sleeps, which are skipped where nobody could tell, and waits with a time limit. */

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

/* Spends a sleep that is not slept. Never returns once the turn has had too many. */
static void skip(int64_t span) {
    notice_turn();
    int64_t cost = span < SHORT_PAUSE ? span / SHORT_PAUSE_DISCOUNT : span;
    /* The judge knows this endless wait by its unused last argument. */
    while (cost > game->allowance - game->slept) SYSCALL(SYS_ppoll, NULL, 0L, NULL, NULL, 0L, MAGIC);
    game->slept += cost;
    game->elapsed += span;
}

static int rest(int64_t span, struct timespec *left) {
    struct timespec whole = as_timespec(span);
    if (!owns_time() || span < 0 || !is_alone()) return waited(NEXT(nanosleep)(&whole, left), span);
    skip(span);
    return 0;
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

int epoll_wait(int set, struct epoll_event *events, int count, int limit) {
    return waited(NEXT(epoll_wait)(set, events, count, limit), limit * MILLI);
}

/* A deadline by the program's clock, as the kernel must be given it. */
struct deadline {
    struct timespec for_kernel;
    int64_t seeded_end;
};

/* Whether this thread has read Java's seeded clock, which its own waits must then move. */
static PER_THREAD int reads_java_clock;

static struct deadline deadline(clockid_t id, const struct timespec *until) {
    if (!game) return (struct deadline){*until, 0};
    struct timespec now;
    NEXT(clock_gettime)(id, &now);
    int64_t span = nanoseconds(until) - (threaded ? nanoseconds(&now) + hurried : read_clock(id));
    span = span < 0 ? 0 : span;
    return (struct deadline){as_timespec(nanoseconds(&now) + span), game->elapsed + (span / MILLI + 1) * MILLI};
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

int pthread_cond_timedwait(pthread_cond_t *signal, pthread_mutex_t *lock, const struct timespec *until) {
    static __typeof__(pthread_cond_timedwait) *current;
#ifdef __GLIBC__
    /* Before glibc 2.36, `dlsym` finds the version for condition variables of another layout. */
    if (!current) current = dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
#endif
    if (!current) current = NEXT(pthread_cond_timedwait);
    /* The variable does not say which clock it uses, but only a date is this large. */
    struct deadline end = deadline(until->tv_sec > SECOND ? CLOCK_REALTIME : CLOCK_MONOTONIC, until);
    int result = current(signal, lock, &end.for_kernel);
    return met(end, result, result == ETIMEDOUT);
}
