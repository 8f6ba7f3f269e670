/* Java's own clock and sleep. The JVM's threads need real time, but its class library reaches these
 * by name, so the program alone can be given a seeded clock. `Random` is seeded from it. */

#define INTERRUPT_CHECK (50 * MILLI)

static int has_loaded_program, has_java_threads;

static int64_t java_clock(clockid_t id) {
    static PER_THREAD struct reads reads;
    /* Each thread's own, so that the order in which they run changes nothing. */
    static PER_THREAD int64_t ticks;
    if (!seeded()) return read_clock(id);
    reads_java_clock = 1;
    notice_turn();
    if (is_watching(&reads)) game->elapsed += MILLI;
    ticks += tick(reads.count);
    return seeded_start(id) + game->elapsed + ticks;
}

int64_t JVM_NanoTime(UNUSED void *env, UNUSED void *type) { return java_clock(CLOCK_MONOTONIC); }

int64_t JVM_CurrentTimeMillis(UNUSED void *env, UNUSED void *type) { return java_clock(CLOCK_REALTIME) / MILLI; }

int64_t JVM_GetNanoTimeAdjustment(UNUSED void *env, UNUSED void *type, int64_t from_second) {
    return java_clock(CLOCK_REALTIME) - from_second * SECOND;
}

void *JVM_DefineClassWithSource(void *env, void *name, void *loader, void *code, int size, void *domain, void *from) {
    has_loaded_program = 1;
    return NEXT(JVM_DefineClassWithSource)(env, name, loader, code, size, domain, from);
}

void JVM_StartThread(void *env, void *thread) {
    has_java_threads |= has_loaded_program;
    NEXT(JVM_StartThread)(env, thread);
}

typedef void (*java_sleep)(void *env, void *type, int64_t span);

static int has_exception(void *env) {
    enum { EXCEPTION_CHECK = 228 }; /* its place in JNI's table of functions */
    return (*(uint8_t (***)(void *))env)[EXCEPTION_CHECK](env);
}

/* The real sleep, given no time, throws if the thread has been interrupted. */
static void sleep_in_java(java_sleep real, void *env, void *type, int64_t amount, int64_t unit) {
    if (!game || amount <= 0) return real(env, type, amount);
    int64_t span = (amount < SECOND * SECOND / unit ? amount : SECOND * SECOND / unit) * unit;
    int64_t seeded_end = game->elapsed + span, alarm = set_alarm(span), remaining;
    if (!has_java_threads && is_alone()) {
        __atomic_add_fetch(&game->hurried, game->seeded ? 0 : span, __ATOMIC_RELAXED);
        return skip(span);
    }
    for (real(env, type, 0); !has_exception(env); real(env, type, 0)) {
        if ((remaining = (alarm & ~ALARM) - hurried_time()) <= 0) {
            if (game->elapsed < seeded_end) game->elapsed = seeded_end;
            return;
        }
        struct timespec slice = as_timespec(remaining < INTERRUPT_CHECK ? remaining : INTERRUPT_CHECK);
        doze(alarm, &slice);
    }
}

/* Since Java 22. */
void JVM_SleepNanos(void *env, void *type, int64_t span) { sleep_in_java(NEXT(JVM_SleepNanos), env, type, span, 1); }

void JVM_Sleep(void *env, void *type, int64_t span) {
    /* Java 21, the first with this function, gives nanoseconds, and earlier ones milliseconds. */
    sleep_in_java(NEXT(JVM_Sleep), env, type, span, dlsym(RTLD_NEXT, "JVM_VirtualThreadStart") ? 1 : MILLI);
}
