/* Stands for the headers that only bring in others, or functions that are in library.h. */
#include <stdio.h>
#include <stdlib.h>

#define _tmain main
#define _TCHAR char
#define TCHAR char
#define _T(text) text
#define TEXT(text) text
