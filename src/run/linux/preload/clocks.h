/* Clocks that follow the seed, and that hurry when they are watched in a loop. */

static int owns_time(void) { return game && !threaded; }

static int64_t nanoseconds(const struct timespec *span) {
    return span->tv_sec > 4 * SECOND ? 4 * SECOND * SECOND : span->tv_sec * SECOND + span->tv_nsec;
}

static struct timespec as_timespec(int64_t time) { return (struct timespec){time / SECOND, time % SECOND}; }

struct reads {
    int64_t turn, count;
};

/* Counts a read of a clock. A loop that watches the clock is a delay, and is hurried. */
static int is_watching(struct reads *reads) {
    if (reads->turn != game->turn) *reads = (struct reads){game->turn, 0};
    return ++reads->count > BUSY_WAIT_READS;
}

static void notice_turn(void) {
    if (game->seen_turn == game->turn) return;
    /* A person takes a moment to type, and a program that seeds again counts on it. */
    if (game->seeded) game->elapsed += (game->turn - game->seen_turn) * SECOND;
    game->seen_turn = game->turn;
    game->skips = 0;
}

static int64_t seeded_instant(void) { return 1400000000 * SECOND + value_at(-1) % (300000000 * SECOND); }

/* The date is today's, since programs work out ages from it. The seed gives the time of day. */
static int64_t seeded_start(clockid_t id) {
    if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE)
        return game->today * SECOND + seeded_instant() % (23 * 3600 * SECOND);
    return value_at(-2) % (10 * SECOND);
}

/* Takes the date out of a seed that came from the clock, so that it draws the same on any day. */
void srand(unsigned seed) {
    if (seeded() && seed - (unsigned)game->today < 2 * 24 * 3600)
        seed += (seeded_instant() - seeded_start(CLOCK_REALTIME)) / SECOND;
    NEXT(srand)(seed);
}

/* The time that passes between two reads of a seeded clock. */
static int64_t tick(int64_t read) { return MICRO + value_at(-3 - read) % (4 * MICRO); }

int clock_gettime(clockid_t id, struct timespec *now) {
    static PER_THREAD struct reads reads;
    int failed = NEXT(clock_gettime)(id, now);
    if (failed || !game) return failed;
    /* The clocks of a process with threads are the kernel's, plus what has been hurried. */
    if (threaded) {
        int64_t ahead = __atomic_add_fetch(&game->hurried, is_watching(&reads) * MILLI, __ATOMIC_RELAXED);
        *now = as_timespec(nanoseconds(now) + ahead);
        return 0;
    }
    notice_turn();
    if (is_watching(&reads)) game->elapsed += MILLI;
    if (game->seeded) game->elapsed += tick(reads.count);
    *now = as_timespec((game->seeded ? seeded_start(id) : nanoseconds(now)) + game->elapsed);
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
