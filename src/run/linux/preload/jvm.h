/* Java's own clock and sleep. The JVM's threads need real time, but its class library reaches these
 * by name, so the program alone can be given a seeded clock. `Random` is seeded from it. */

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

static int skips_java_sleep(int64_t span) {
    reads_java_clock = 1;
    if (!game || has_java_threads || span <= 0 || !is_alone()) return 0;
    skip(span);
    if (!game->seeded) __atomic_add_fetch(&hurried, span, __ATOMIC_RELAXED);
    return 1;
}

/* Since Java 22. */
void JVM_SleepNanos(void *env, void *type, int64_t span) {
    if (!skips_java_sleep(span)) NEXT(JVM_SleepNanos)(env, type, span);
}

void JVM_Sleep(void *env, void *type, int64_t span) {
    /* Java 21, the first with this function, gives nanoseconds, and earlier ones milliseconds. */
    int64_t unit = dlsym(RTLD_NEXT, "JVM_VirtualThreadStart") ? 1 : MILLI, most = SECOND * SECOND / unit;
    if (!skips_java_sleep((span < most ? span : most) * unit)) NEXT(JVM_Sleep)(env, type, span);
}
