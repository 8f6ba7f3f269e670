/* What the C libraries of Microsoft and Borland have and glibc lacks. A line that begins with `//@`
 * starts a part, and names the words that call for it. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __cplusplus
/* The form of a function that takes the size of its first argument from its type. */
#define ARBITRO_SIZED(name) \
    template <size_t N, class... More> auto name(char (&to)[N], More... more) -> decltype(name(+to, N, more...)) { \
        return name(+to, N, more...); \
    }
#define ARBITRO_FROM_LIBC extern "C"
#else
#define ARBITRO_SIZED(name)
#define ARBITRO_FROM_LIBC
#endif
//@ arbitro_key
#include <poll.h>
#include <termios.h>
ARBITRO_FROM_LIBC long arbitro_read(int, void *, size_t) __asm__("read");
/* Takes one key with no echo and no Enter. With `peeks`, says whether there is one within `limit`. */
static inline int arbitro_key(int peeks, int limit) {
    struct termios before, raw;
    struct pollfd keyboard = {0, POLLIN, 0};
    unsigned char key = 0;
    fflush(stdout);
    tcgetattr(0, &before);
    raw = before;
    raw.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &raw);
    int result = peeks ? poll(&keyboard, 1, limit) > 0 : arbitro_read(0, &key, 1) < 1 ? EOF : key == '\n' ? '\r' : key;
    /* Going back to whole lines would hide a key that is waiting. */
    if (!(peeks && result)) {
        before.c_lflag |= ICANON | ECHO;
        tcsetattr(0, TCSANOW, &before);
    }
    return result;
}
/* These are names that programs give to things of their own. */
#undef ECHO
#undef B0
//@ arbitro_kbhit
/* A program that keeps asking is waiting for a key. */
static inline int arbitro_kbhit(void) {
    static int misses;
    int is_hit = arbitro_key(1, misses < 200 ? 0 : -1);
    misses = is_hit ? 0 : misses + 1;
    return is_hit;
}
//@ getch
static inline int getch(void) { return arbitro_key(0, 0); }
//@ _getch _getwch
static inline int _getch(void) { return arbitro_key(0, 0); }
#define _getwch _getch
//@ getche
static inline int getche(void) { return putchar(arbitro_key(0, 0)); }
//@ _getche
static inline int _getche(void) { return putchar(arbitro_key(0, 0)); }
//@ kbhit
#define kbhit arbitro_kbhit
//@ _kbhit
#define _kbhit arbitro_kbhit
//@ clrscr
static inline void clrscr(void) { printf("\033[H\033[2J"); }
//@ clreol
static inline void clreol(void) { printf("\033[K"); }
//@ gotoxy
static inline void gotoxy(int x, int y) { printf("\033[%d;%dH", y, x); }
//@ textcolor
#define ARBITRO_COLOURS
static inline void textcolor(int colour) {}
//@ textbackground
#define ARBITRO_COLOURS
static inline void textbackground(int colour) {}
//@ putch _putch cprintf _cprintf cputs _cputs cscanf printf_s fprintf_s
#define putch putchar
#define _putch putchar
#define cprintf printf
#define _cprintf printf
#define cputs(text) fputs(text, stdout)
#define _cputs cputs
#define cscanf scanf
#define printf_s printf
#define fprintf_s fprintf
//@ arbitro_rest
static inline void arbitro_rest(unsigned long milliseconds) {
    struct timespec span = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000 * 1000000)};
    nanosleep(&span, NULL);
}
//@ Sleep
#define Sleep arbitro_rest
//@ _sleep
#define _sleep arbitro_rest
//@ delay
static inline void delay(unsigned milliseconds) { arbitro_rest(milliseconds); }
//@ sleep
ARBITRO_FROM_LIBC unsigned sleep(unsigned);
//@ flushall _flushall fpurge
#include <stdio_ext.h>
#define flushall() (__fpurge(stdin), fflush(NULL))
#define _flushall flushall
#define fpurge __fpurge
//@ arbitro_line
static inline char *arbitro_line(char *line, size_t size) {
    if (!fgets(line, size, stdin)) return NULL;
    line[strcspn(line, "\n")] = 0;
    return line;
}
//@ gets
#define gets(line) arbitro_line(line, 1 << 20)
//@ gets_s
static inline char *gets_s(char *line, size_t size) { return arbitro_line(line, size); }
ARBITRO_SIZED(gets_s)
//@ scanf_s fscanf_s sscanf_s
/* Takes the arguments apart from the size that follows each of text. */
static inline int arbitro_scan(FILE *file, const char *text, const char *format, ...) {
    void *to[16] = {0};
    va_list list;
    va_start(list, format);
    int count = 0;
    for (const char *at = format; count < 16 && (at = strchr(at, '%')) && *++at; at++) {
        if (*at == '%' || *at == '*') continue;
        at += strspn(at, "0123456789hlLjzt");
        to[count++] = va_arg(list, void *);
        if (*at == 's' || *at == 'c' || *at == '[') (void)va_arg(list, unsigned);
        if (!*at) break;
    }
    va_end(list);
#define ARBITRO_FOUR(from) to[from], to[from + 1], to[from + 2], to[from + 3]
#define ARBITRO_ALL ARBITRO_FOUR(0), ARBITRO_FOUR(4), ARBITRO_FOUR(8), ARBITRO_FOUR(12)
    return file ? fscanf(file, format, ARBITRO_ALL) : sscanf(text, format, ARBITRO_ALL);
}
#define scanf_s(...) arbitro_scan(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) arbitro_scan(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) arbitro_scan(NULL, text, __VA_ARGS__)
//@ errno_t rsize_t _countof __int64 _TRUNCATE
typedef int errno_t;
typedef size_t rsize_t;
#define _countof(array) (sizeof(array) / sizeof *(array))
#define __int64 long long
#define _TRUNCATE ((size_t)-1)
//@ strcpy_s strcat_s strncpy_s strncat_s sprintf_s strtok_s strnlen_s _snprintf _strdup
static inline int strncat_s(char *to, size_t size, const char *from, size_t most) {
    size_t used = strlen(to), room = size - used - 1;
    strncat(to, from, most < room ? most : room);
    return 0;
}
static inline int strcat_s(char *to, size_t size, const char *from) { return strncat_s(to, size, from, size); }
static inline int strncpy_s(char *to, size_t size, const char *from, size_t most) {
    *to = 0;
    return strncat_s(to, size, from, most);
}
static inline int strcpy_s(char *to, size_t size, const char *from) { return strncpy_s(to, size, from, size); }
static inline int sprintf_s(char *to, size_t size, const char *format, ...) {
    va_list list;
    va_start(list, format);
    int length = vsnprintf(to, size, format, list);
    va_end(list);
    return length;
}
ARBITRO_SIZED(strcpy_s)
ARBITRO_SIZED(strcat_s)
ARBITRO_SIZED(strncpy_s)
ARBITRO_SIZED(strncat_s)
ARBITRO_SIZED(sprintf_s)
#define strtok_s strtok_r
#define strnlen_s strnlen
#define _snprintf snprintf
#define _strdup strdup
//@ fopen_s localtime_s ctime_s
#define fopen_s(file, path, mode) (!(*(file) = fopen(path, mode)))
#define localtime_s(parts, time) (!localtime_r(time, parts))
#define ctime_s(text, size, time) (!ctime_r(time, text))
//@ arbitro_cased
static inline char *arbitro_cased(char *text, int is_upper) {
    for (char *at = text; *at; at++) *at = is_upper ? toupper((unsigned char)*at) : tolower((unsigned char)*at);
    return text;
}
//@ strupr
#define strupr(text) arbitro_cased(text, 1)
//@ strlwr
#define strlwr(text) arbitro_cased(text, 0)
//@ _strupr _strlwr _strupr_s _strlwr_s
#define _strupr(text) arbitro_cased(text, 1)
#define _strlwr(text) arbitro_cased(text, 0)
#define _strupr_s(text, ...) (!arbitro_cased(text, 1))
#define _strlwr_s(text, ...) (!arbitro_cased(text, 0))
//@ arbitro_reversed
static inline char *arbitro_reversed(char *text) {
    for (char *low = text, *high = text + strlen(text), kept; high - low > 1; low++) kept = *low, *low = *--high, *high = kept;
    return text;
}
//@ strrev
#define strrev arbitro_reversed
//@ _strrev
#define _strrev arbitro_reversed
//@ stricmp strcmpi _stricmp _strcmpi strnicmp _strnicmp
#define stricmp strcasecmp
#define strcmpi strcasecmp
#define _stricmp strcasecmp
#define _strcmpi strcasecmp
#define strnicmp strncasecmp
#define _strnicmp strncasecmp
//@ arbitro_figures
static inline char *arbitro_figures(long number, char *text, int base) {
    int is_negative = number < 0 && base == 10;
    unsigned long rest = is_negative ? -(unsigned long)number : number < 0 ? (unsigned)number : number;
    char *at = text;
    do *at++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    if (is_negative) *at++ = '-';
    *at = 0;
    return arbitro_reversed(text);
}
//@ itoa
#define itoa arbitro_figures
//@ _itoa ltoa _ltoa _itoa_s
#define _itoa arbitro_figures
#define ltoa arbitro_figures
#define _ltoa arbitro_figures
#define ARBITRO_LAST(a, b, c, ...) b
#define _itoa_s(number, text, ...) (!arbitro_figures(number, text, ARBITRO_LAST(__VA_ARGS__, __VA_ARGS__, 0)))
//@ _setmode _fileno
#define _setmode(file, mode) 0
#define _fileno fileno
//@ randomize
#define randomize() srand(time(NULL))
#define random(limit) (rand() % (limit))
//@ 32767 32768
/* A program that names this number counts on it to be RAND_MAX. */
static inline int arbitro_rand(void) { return rand() & 32767; }
#ifdef __cplusplus
#include <algorithm>
#include <cstdlib>
namespace std { using ::arbitro_rand; }
#endif
#undef RAND_MAX
#define RAND_MAX 32767
#define rand arbitro_rand
