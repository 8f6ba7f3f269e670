/* Its functions are in library.h, and come only to the programs that do not define their own. */
#include <stdio.h>

#if defined(ARBITRO_COLOURS) && !defined(BLINK)
enum { BLACK, BLUE, GREEN, CYAN, RED, MAGENTA, BROWN, LIGHTGRAY, DARKGRAY };
enum { LIGHTBLUE = 9, LIGHTGREEN, LIGHTCYAN, LIGHTRED, LIGHTMAGENTA, YELLOW, WHITE };
#define BLINK 128
#endif
