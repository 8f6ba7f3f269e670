/* The part of Windows that console beginners use. Colours, sounds and window sizes succeed and do nothing. */
#ifndef ARBITRO_WINDOWS_H
#define ARBITRO_WINDOWS_H
#include <ctype.h>
#include <stdio_ext.h>
#include <string.h>
#include <time.h>

#include "stdafx.h"

typedef void *HANDLE, *HWND, *LPVOID;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned long DWORD, *LPDWORD;
typedef unsigned UINT;
typedef int BOOL, INT;
typedef short SHORT;
typedef long LONG;
typedef char CHAR, *LPSTR;
typedef const char *LPCSTR;
typedef struct _COORD { SHORT X, Y; } COORD;
typedef struct _SMALL_RECT { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct _CONSOLE_CURSOR_INFO { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct _CONSOLE_SCREEN_BUFFER_INFO {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#ifndef __cplusplus
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif
#define WINAPI
#define MAX_PATH 260
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
enum { STD_ERROR_HANDLE = -12, STD_OUTPUT_HANDLE, STD_INPUT_HANDLE };
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };
enum { CP_ACP = 0, CP_UTF8 = 65001, ENABLE_PROCESSED_OUTPUT = 1, SW_MAXIMIZE = 3, MB_OK = 0 };
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4

static inline HANDLE GetStdHandle(int which) { return (HANDLE)(long)which; }
static inline HWND GetConsoleWindow(void) { return 0; }
static inline UINT GetConsoleOutputCP(void) { return CP_UTF8; }
static inline UINT GetConsoleCP(void) { return CP_UTF8; }
static inline DWORD GetTickCount(void) { return clock() / (CLOCKS_PER_SEC / 1000); }
static inline BOOL GetConsoleMode(HANDLE console, DWORD *mode) { return *mode = 3; }
static inline BOOL GetConsoleCursorInfo(HANDLE console, CONSOLE_CURSOR_INFO *info) { return info->bVisible = 1; }
static inline BOOL FlushConsoleInputBuffer(HANDLE console) { return 1; }

static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD to) {
    return printf("\033[%d;%dH", to.Y + 1, to.X + 1) > 0;
}

static inline BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    const CONSOLE_SCREEN_BUFFER_INFO usual = {{80, 24}, {0, 0}, 7, {0, 0, 79, 23}, {80, 24}};
    *info = usual;
    return 1;
}

/* Programs use it to blank the whole screen. */
static inline BOOL FillConsoleOutputCharacter(HANDLE console, char with, DWORD count, COORD from, DWORD *done) {
    *done = count;
    return printf("\033[%d;%dH\033[J", from.Y + 1, from.X + 1) > 0;
}
#define FillConsoleOutputCharacterA FillConsoleOutputCharacter

static inline BOOL arbitro_ignore(int count, ...) { return 1; }
#define SetConsoleTextAttribute(...) arbitro_ignore(0, __VA_ARGS__)
#define FillConsoleOutputAttribute(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleOutputCP(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleCP(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleMode(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleTitle(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleTitleA SetConsoleTitle
#define SetConsoleTitleW SetConsoleTitle
#define SetConsoleCursorInfo(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleWindowInfo(...) arbitro_ignore(0, __VA_ARGS__)
#define SetConsoleScreenBufferSize(...) arbitro_ignore(0, __VA_ARGS__)
#define ShowWindow(...) arbitro_ignore(0, __VA_ARGS__)
#define Beep(...) arbitro_ignore(0, __VA_ARGS__)
#define MessageBeep(...) arbitro_ignore(0, __VA_ARGS__)
#endif
