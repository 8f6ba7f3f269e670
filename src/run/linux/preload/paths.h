/* Paths within the program's folder, found as Windows would: in any letter case, and with backslashes. */

static int exists(const char *path) { return !SYSCALL(SYS_faccessat, AT_FDCWD, path, F_OK); }

/* Gives the last name of `path`, which starts at `name`, the case that it has on the disk. */
static void mend_case(char *path, char *name) {
    char first = *name;
    *name = 0;
    DIR *folder = NEXT(opendir)(*path ? path : ".");
    *name = first;
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (!strcasecmp(entry->d_name, name)) strcpy(name, entry->d_name);
    if (folder) closedir(folder);
}

static const char *as_on_windows(const char *path, char mended[PATH_MAX]) {
    const char *home = game && path ? getenv("HOME") : NULL;
    int saved = errno;
    if (!home || (*path == '/' && strncmp(path, home, strlen(home))) || strlen(path) >= PATH_MAX || exists(path)) {
        errno = saved;
        return path;
    }
    char *name = mended;
    for (const char *rest = path; *rest;) {
        size_t length = strcspn(rest, "/\\");
        memcpy(name, rest, length);
        name[length] = 0;
        if (length && !exists(mended)) mend_case(mended, name);
        name += length, rest += length;
        if (!*rest) break;
        /* Under a folder that is not there, as on a drive, the name stays whole and can still be created. */
        if (length && !exists(mended)) {
            errno = saved;
            return path;
        }
        *name++ = '/', *name = 0, rest++;
    }
    errno = saved;
    return *path ? mended : path;
}

#define MENDED(path) as_on_windows(path, (char[PATH_MAX]){""})

DIR *opendir(const char *path) { return NEXT(opendir)(MENDED(path)); }
int access(const char *path, int how) { return NEXT(access)(MENDED(path), how); }
int chdir(const char *path) { return NEXT(chdir)(MENDED(path)); }
int remove(const char *path) { return NEXT(remove)(MENDED(path)); }
int unlink(const char *path) { return NEXT(unlink)(MENDED(path)); }
int rename(const char *from, const char *to) { return NEXT(rename)(MENDED(from), MENDED(to)); }

#if defined(__GLIBC__) && __GLIBC_PREREQ(2, 33)
int stat(const char *path, struct stat *facts) { return NEXT(stat)(MENDED(path), facts); }
int lstat(const char *path, struct stat *facts) { return NEXT(lstat)(MENDED(path), facts); }
int stat64(const char *path, struct stat64 *facts) { return NEXT(stat64)(MENDED(path), facts); }
int lstat64(const char *path, struct stat64 *facts) { return NEXT(lstat64)(MENDED(path), facts); }

/* What programs built for an older C library call. */
#define REPLACE_STAT(name, current) \
    int name(UNUSED int version, const char *path, void *facts) { return current(path, facts); }
REPLACE_STAT(__xstat, stat)
REPLACE_STAT(__xstat64, stat)
REPLACE_STAT(__lxstat, lstat)
REPLACE_STAT(__lxstat64, lstat)
#endif

/* Interpreters reach some calls by their number. */
long syscall(long number, ...) {
    long a[6];
    char mended[PATH_MAX];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_getrandom) return getrandom((void *)a[0], a[1], a[2]);
    if (number == SYS_statx && (int)a[0] == AT_FDCWD) a[1] = (long)as_on_windows((char *)a[1], mended);
    return SYSCALL(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
