/* Random bytes, derived from the game's seed. */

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

/* A pipe full of seeded bytes if `path` is a random device, else -1. */
static int seeded_device(const char *path) {
    int ends[2];
    char block[4096];
    if (!seeded() || !path) return -1;
    if (strcmp(path, "/dev/urandom") && strcmp(path, "/dev/random")) return -1;
    if (SYSCALL(SYS_pipe2, ends, O_NONBLOCK)) return -1;
    do fill(block, sizeof block);
    while (SYSCALL(SYS_write, ends[1], block, sizeof block) > 0);
    SYSCALL(SYS_close, ends[1]);
    return ends[0];
}
