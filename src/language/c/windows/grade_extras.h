/* What Windows compilers add to the standard headers. Each part is switched on only when the
   program uses its name without defining it, so none can clash with the student's own. */
#pragma once

#include <stdio.h>

#ifdef __cplusplus
#include <cstdio>
#define GRADE_C extern "C"
#else
#define GRADE_C extern
#endif

#if defined(GRADE_fflush)
GRADE_C int grade_fflush(FILE *stream);
#ifdef __cplusplus
namespace std { using ::grade_fflush; }
#endif
#define fflush grade_fflush
#endif

#if defined(GRADE_rewind)
GRADE_C void grade_rewind(FILE *stream);
#ifdef __cplusplus
namespace std { using ::grade_rewind; }
#endif
#define rewind grade_rewind
#endif

#if defined(GRADE_rand)
#include <stdlib.h>
static inline int grade_rand(void) { return rand() >> 16; }
#ifdef __cplusplus
namespace std { using ::grade_rand; }
#endif
#undef RAND_MAX
#define RAND_MAX 32767
#define rand grade_rand
#endif

#if defined(GRADE_flushall) || defined(GRADE__flushall)
GRADE_C int grade_fflush(FILE *stream);
#define flushall() grade_fflush(stdin)
#define _flushall() grade_fflush(stdin)
#endif

/* Dev-C++ links these even where no header declares them. */
#if defined(GRADE_getch) || defined(GRADE_getche) || defined(GRADE_kbhit) || \
    defined(GRADE__getch) || defined(GRADE__getche) || defined(GRADE__kbhit)
#include "grade_conio.h"
#endif

#if defined(GRADE_Sleep) || defined(GRADE__sleep) || defined(GRADE_delay)
GRADE_C void Sleep(unsigned long milliseconds);
#endif
#if defined(GRADE__sleep)
#define _sleep Sleep
#endif

/* Visual Studio's checked functions. */
#if defined(GRADE_scanf_s) || defined(GRADE_fscanf_s) || defined(GRADE_sscanf_s)
GRADE_C int grade_scan(FILE *stream, const char *text, const char *format, ...);
#define scanf_s(...) grade_scan(stdin, NULL, __VA_ARGS__)
#define fscanf_s(stream, ...) grade_scan(stream, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) grade_scan(NULL, text, __VA_ARGS__)
#endif

#if defined(GRADE_printf_s) || defined(GRADE_fprintf_s) || defined(GRADE_cprintf) || \
    defined(GRADE__cprintf) || defined(GRADE__snprintf) || defined(GRADE_cputs)
#define printf_s printf
#define fprintf_s fprintf
#define cprintf printf
#define _cprintf printf
#define _snprintf snprintf
#define cputs(text) fputs(text, stdout)
#endif

#if defined(GRADE_sprintf_s)
#ifdef __cplusplus
template <class... Values> int sprintf_s(char *to, size_t size, const char *format, Values... values) {
    return snprintf(to, size, format, values...);
}
template <size_t size, class... Values> int sprintf_s(char (&to)[size], const char *format, Values... values) {
    return snprintf(to, size, format, values...);
}
#else
#define sprintf_s snprintf
#endif
#endif

#if defined(GRADE_gets) || defined(GRADE_gets_s)
GRADE_C char *grade_gets(char *line, size_t size);
#define gets(line) grade_gets(line, (size_t)-1)
static inline char *gets_s(char *line, size_t size) { return grade_gets(line, size); }
#ifdef __cplusplus
template <size_t size> char *gets_s(char (&line)[size]) { return grade_gets(line, size); }
#endif
#endif

#if defined(GRADE_strcpy_s) || defined(GRADE_strcat_s) || defined(GRADE_strncpy_s) || \
    defined(GRADE_strtok_s)
#include <string.h>
#define strtok_s strtok_r
static inline int strncpy_s(char *to, size_t size, const char *from, size_t most) {
    size_t length = strnlen(from, most < size ? most : size - 1);
    memmove(to, from, length);
    to[length] = '\0';
    return 0;
}
static inline int strcpy_s(char *to, size_t size, const char *from) { return strncpy_s(to, size, from, size); }
static inline int strcat_s(char *to, size_t size, const char *from) {
    return strcpy_s(to + strlen(to), size - strlen(to), from);
}
#ifdef __cplusplus
template <size_t size> int strcpy_s(char (&to)[size], const char *from) { return strcpy_s(to, size, from); }
template <size_t size> int strcat_s(char (&to)[size], const char *from) { return strcat_s(to, size, from); }
template <size_t size> int strncpy_s(char (&to)[size], const char *from, size_t most) {
    return strncpy_s(to, size, from, most);
}
#endif
#endif

#if defined(GRADE_fopen_s) || defined(GRADE_errno_t)
typedef int errno_t;
#define fopen_s(stream, name, mode) ((*(stream) = fopen(name, mode)) == NULL)
#endif

#if defined(GRADE_localtime_s) || defined(GRADE_ctime_s)
#include <time.h>
#define localtime_s(parts, moment) (localtime_r(moment, parts) == NULL)
#define ctime_s(text, size, moment) (ctime_r(moment, text) == NULL)
#endif

/* Text and numbers. */
#if defined(GRADE_itoa) || defined(GRADE__itoa) || defined(GRADE_ltoa)
GRADE_C char *grade_itoa(long value, char *text, int base);
#define itoa grade_itoa
#define _itoa grade_itoa
#define ltoa grade_itoa
#endif

#if defined(GRADE_stricmp) || defined(GRADE__stricmp) || defined(GRADE_strcmpi) || \
    defined(GRADE__strcmpi) || defined(GRADE_strnicmp)
#include <strings.h>
#define stricmp strcasecmp
#define _stricmp strcasecmp
#define strcmpi strcasecmp
#define _strcmpi strcasecmp
#define strnicmp strncasecmp
#endif

#if defined(GRADE_strupr) || defined(GRADE__strupr) || defined(GRADE_strlwr) || defined(GRADE__strlwr)
GRADE_C char *grade_recase(char *text, int to_upper);
#define strupr(text) grade_recase(text, 1)
#define _strupr(text) grade_recase(text, 1)
#define strlwr(text) grade_recase(text, 0)
#define _strlwr(text) grade_recase(text, 0)
#endif

#if defined(GRADE_strrev) || defined(GRADE__strrev)
GRADE_C char *grade_reverse(char *text);
#define strrev grade_reverse
#define _strrev grade_reverse
#endif

#if defined(GRADE___int64)
#define __int64 long long
#endif

#if defined(GRADE__countof)
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* Turbo C. */
#if defined(GRADE_clrscr)
#define clrscr() ((void)fputs("\033[2J\033[H", stdout))
#endif

#if defined(GRADE_clreol)
#define clreol() ((void)fputs("\033[K", stdout))
#endif

#if defined(GRADE_gotoxy)
#define gotoxy(x, y) ((void)printf("\033[%d;%dH", (int)(y), (int)(x)))
#endif

#if defined(GRADE_delay)
static inline void delay(unsigned milliseconds) { Sleep(milliseconds); }
#endif

#if defined(GRADE_randomize)
#include <stdlib.h>
#include <time.h>
#define randomize() srand((unsigned)time(NULL))
#define random(bound) (rand() % (bound))
#endif

/* No grade depends on colour, and the colours' names are then free for the program's own use. */
#if defined(GRADE_textcolor) || defined(GRADE_textbackground)
#define textcolor(colour) ((void)0)
#define textbackground(colour) ((void)0)
#endif
