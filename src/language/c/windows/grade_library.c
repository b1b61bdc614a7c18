/* The functions behind the stand-in headers. They are compiled apart, so that the names in
   <unistd.h> stay free for the student, and are weak, so that the student's own prevail. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define discard_unread fpurge
#else
#include <stdio_ext.h>
#define discard_unread __fpurge
#endif

#include "grade_conio.h"
#include "grade_windows.h"

#define WEAK __attribute__((weak))

/* A program that has looked for a key so often in a row is waiting for one. */
enum { PATIENCE = 300 };
enum { COLUMNS = 120, ROWS = 30, MOST_CONVERSIONS = 16 };

static int looks_without_key;

static struct termios begin_reading_keys(void) {
    struct termios usual, by_key;
    memset(&usual, 0, sizeof usual);
    fflush(stdout);
    tcgetattr(STDIN_FILENO, &usual);
    by_key = usual;
    by_key.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    by_key.c_cc[VMIN] = 1;
    by_key.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
    return usual;
}

/* As on Windows, it does not see what scanf left unread. */
WEAK int _getch(void) {
    struct termios usual = begin_reading_keys();
    unsigned char key;
    ssize_t count;
    do {
        count = read(STDIN_FILENO, &key, 1);
    } while (count < 0 && errno == EINTR);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    looks_without_key = 0;
    if (count != 1) {
        return EOF;
    }
    return key == '\n' ? '\r' : key;
}

WEAK int _kbhit(void) {
    struct termios usual = begin_reading_keys();
    struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    int is_hit = poll(&keyboard, 1, looks_without_key < PATIENCE ? 0 : -1) > 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    looks_without_key = is_hit ? 0 : looks_without_key + 1;
    return is_hit;
}

WEAK int _putch(int character) { return putchar(character); }
WEAK int _getche(void) { return _putch(_getch()); }
WEAK int getch(void) { return _getch(); }
WEAK int getche(void) { return _getche(); }
WEAK int kbhit(void) { return _kbhit(); }
WEAK int putch(int character) { return _putch(character); }

WEAK void Sleep(DWORD milliseconds) {
    struct timespec span = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    fflush(stdout);
    nanosleep(&span, NULL);
}

/* Counted from 1970, so that a seed taken from it follows the grader's clock. */
WEAK ULONGLONG GetTickCount64(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (ULONGLONG)now.tv_sec * 1000 + (ULONGLONG)now.tv_nsec / 1000000;
}

WEAK DWORD GetTickCount(void) { return GetTickCount64() % 0x7fffffff; }
WEAK DWORD GetCurrentProcessId(void) { return (DWORD)getpid(); }

WEAK void GetSystemTime(SYSTEMTIME *time) {
    ULONGLONG now = GetTickCount64();
    time_t seconds = (time_t)(now / 1000);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    time->wYear = (WORD)(parts.tm_year + 1900);
    time->wMonth = (WORD)(parts.tm_mon + 1);
    time->wDayOfWeek = (WORD)parts.tm_wday;
    time->wDay = (WORD)parts.tm_mday;
    time->wHour = (WORD)parts.tm_hour;
    time->wMinute = (WORD)parts.tm_min;
    time->wSecond = (WORD)parts.tm_sec;
    time->wMilliseconds = (WORD)(now % 1000);
}

WEAK void GetLocalTime(SYSTEMTIME *time) { GetSystemTime(time); }

/* Windows orders a colour's bits blue, green, red; a terminal, the other way round. */
static int terminal_colour(int bits) { return (bits & 1) << 2 | (bits & 2) | (bits & 4) >> 2; }

WEAK BOOL SetConsoleTextAttribute(HANDLE console, WORD colours) {
    (void)console;
    printf("\033[%d;%dm", 30 + terminal_colour(colours), 40 + terminal_colour(colours >> 4));
    return TRUE;
}

WEAK BOOL SetConsoleCursorPosition(HANDLE console, COORD place) {
    (void)console;
    printf("\033[%d;%dH", place.Y + 1, place.X + 1);
    return TRUE;
}

WEAK BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    CONSOLE_SCREEN_BUFFER_INFO usual = {
        {COLUMNS, ROWS}, {0, 0}, 7, {0, 0, COLUMNS - 1, ROWS - 1}, {COLUMNS, ROWS}};
    (void)console;
    *info = usual;
    return TRUE;
}

/* Programs call it to clear the screen. */
WEAK BOOL FillConsoleOutputCharacterA(HANDLE console, CHAR fill, DWORD count, COORD from, LPDWORD done) {
    (void)console;
    if (fill == ' ' && from.X == 0 && from.Y == 0 && count > COLUMNS) {
        fputs("\033[2J", stdout);
    }
    if (done) {
        *done = count;
    }
    return TRUE;
}

WEAK BOOL WriteConsoleA(HANDLE console, const void *text, DWORD count, LPDWORD done, LPVOID reserved) {
    (void)console;
    (void)reserved;
    fwrite(text, 1, count, stdout);
    if (done) {
        *done = count;
    }
    return TRUE;
}

BOOL grade_ignore(int unused, ...) {
    (void)unused;
    return TRUE;
}

HANDLE grade_handle(DWORD which) {
    (void)which;
    return stdout;
}

int grade_fflush(FILE *stream) {
    if (stream != stdin) {
        return fflush(stream);
    }
    discard_unread(stdin);
    return 0;
}

void grade_rewind(FILE *stream) {
    if (stream != stdin) {
        rewind(stream);
        return;
    }
    clearerr(stdin);
    discard_unread(stdin);
}

/* scanf_s takes a size after each %c, %s and %[, which scanf must not be given. */
int grade_scan(FILE *stream, const char *text, const char *format, ...) {
    void *to[MOST_CONVERSIONS] = {NULL};
    int count = 0;
    const char *next = format;
    va_list arguments;
    va_start(arguments, format);
    while (count < MOST_CONVERSIONS && (next = strchr(next, '%')) != NULL) {
        int is_stored = next[1] != '*' && next[1] != '%';
        next += 1 + strspn(next + 1, "*0123456789hlLjzt");
        if (*next == '\0') {
            break;
        }
        if (is_stored) {
            to[count++] = va_arg(arguments, void *);
            if (strchr("cs[", *next)) {
                (void)va_arg(arguments, unsigned);
            }
        }
        next += *next == '[' ? strcspn(next, "]") : 1;
    }
    va_end(arguments);
#define ALL to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11], \
            to[12], to[13], to[14], to[15]
    return stream ? fscanf(stream, format, ALL) : sscanf(text, format, ALL);
}

char *grade_gets(char *line, size_t size) {
    size_t length = 0;
    int character;
    while ((character = getchar()) != EOF && character != '\n') {
        if (length + 1 < size) {
            line[length++] = (char)character;
        }
    }
    line[length] = '\0';
    return character == EOF && length == 0 ? NULL : line;
}

char *grade_reverse(char *text) {
    size_t left, right = strlen(text);
    for (left = 0; left + 1 < right; left++) {
        char kept = text[left];
        text[left] = text[--right];
        text[right] = kept;
    }
    return text;
}

char *grade_itoa(long value, char *text, int base) {
    int is_negative = value < 0 && base == 10;
    unsigned rest = is_negative ? -(unsigned)value : (unsigned)value;
    char *end = text;
    do {
        *end++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % (unsigned)base];
        rest /= (unsigned)base;
    } while (rest > 0);
    if (is_negative) {
        *end++ = '-';
    }
    *end = '\0';
    return grade_reverse(text);
}

char *grade_recase(char *text, int to_upper) {
    char *letter;
    for (letter = text; *letter != '\0'; letter++) {
        *letter = (char)(to_upper ? toupper : tolower)((unsigned char)*letter);
    }
    return text;
}
