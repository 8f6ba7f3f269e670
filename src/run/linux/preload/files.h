/* Opening files, and what the C library would keep outside the program's own folder. */

/* Tells the judge, in case the program dies of it, that it could not create a file or reach one on its
 * author's own drive. */
static void note_refusal(const char *path, int has_failed, int creates) {
    if (!game || !has_failed || !path) return;
    int is_authors = strstr(path, ":\\") || (*path && !strncmp(path + 1, ":/", 2)) || !strncmp(path, "/content/", 9) ||
                     !strncmp(path, "/Users/", 7);
    if (is_authors || (creates && (errno == EACCES || errno == EPERM))) game->was_refused = 1;
}

#define REPLACE_OPEN(name)                                                        \
    int name(const char *path, int flags, ...) {                                  \
        va_list list;                                                             \
        va_start(list, flags);                                                    \
        int mode = va_arg(list, int), file = seeded_device(path);                 \
        va_end(list);                                                             \
        if (file < 0) file = NEXT(name)(MENDED(path), flags, mode);                \
        note_refusal(path, file < 0, flags & O_CREAT);                            \
        return file;                                                              \
    }                                                                             \
    FILE *f##name(const char *path, const char *mode) {                           \
        int device = seeded_device(path);                                         \
        FILE *file = device < 0 ? NEXT(f##name)(MENDED(path), mode) : fdopen(device, "r"); \
        note_refusal(path, !file, *mode != 'r');                                  \
        return file;                                                              \
    }
REPLACE_OPEN(open)
#ifdef __GLIBC__
REPLACE_OPEN(open64)
#endif

#define REPLACE_OPEN_AT(name)                                                     \
    int name(int folder, const char *path, int flags, ...) {                      \
        va_list list;                                                             \
        va_start(list, flags);                                                    \
        int mode = va_arg(list, int);                                             \
        va_end(list);                                                             \
        return NEXT(name)(folder, folder == AT_FDCWD ? MENDED(path) : path, flags, mode); \
    }
REPLACE_OPEN_AT(openat)
#ifdef __GLIBC__
REPLACE_OPEN_AT(openat64)
#endif

/* Named semaphores live in /dev/shm, which is closed. These live in the program's folder. */
static const char *semaphore_path(char path[PATH_MAX], const char *name) {
    const char *folder = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/.sem.%s", folder ? folder : ".", name + strspn(name, "/"));
    return path;
}

sem_t *sem_open(const char *name, int flags, ...) {
    va_list list;
    va_start(list, flags);
    unsigned mode = va_arg(list, unsigned), value = va_arg(list, unsigned);
    va_end(list);
    char path[PATH_MAX];
    int file = SYSCALL(SYS_openat, AT_FDCWD, semaphore_path(path, name), O_RDWR | (flags & (O_CREAT | O_EXCL)), mode);
    if (file < 0) return SEM_FAILED;
    int is_new = SYSCALL(SYS_lseek, file, 0L, SEEK_END) == 0 && !SYSCALL(SYS_ftruncate, file, sizeof(sem_t));
    sem_t *semaphore = mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    SYSCALL(SYS_close, file);
    return semaphore == MAP_FAILED || (is_new && sem_init(semaphore, 1, value)) ? SEM_FAILED : semaphore;
}

int sem_close(sem_t *semaphore) { return munmap(semaphore, sizeof *semaphore); }

int sem_unlink(const char *name) {
    char path[PATH_MAX];
    return SYSCALL(SYS_unlinkat, AT_FDCWD, semaphore_path(path, name), 0);
}
