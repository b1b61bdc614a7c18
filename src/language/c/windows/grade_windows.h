/* The console calls of windows.h that beginners use. What only changes the window's looks
   succeeds and does nothing. */
#pragma once

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef int BOOL, INT, LONG;
typedef char CHAR, TCHAR, *LPSTR;
typedef const char *LPCSTR, *LPCTSTR;
typedef short SHORT;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD, *LPDWORD;
typedef unsigned long long ULONGLONG;
typedef void *HANDLE, *HWND, *LPVOID;

typedef struct _COORD { SHORT X, Y; } COORD;
typedef struct _SMALL_RECT { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct tagRECT { LONG left, top, right, bottom; } RECT;
typedef struct _CONSOLE_CURSOR_INFO { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct _CONSOLE_SCREEN_BUFFER_INFO {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO;
typedef struct _SYSTEMTIME {
    WORD wYear, wMonth, wDayOfWeek, wDay, wHour, wMinute, wSecond, wMilliseconds;
} SYSTEMTIME;

#define VOID void
#define WINAPI
#define TEXT(text) text
#define TRUE 1
#define FALSE 0
#define MAX_PATH 260
#define CP_UTF8 65001
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define STD_ERROR_HANDLE ((DWORD)-12)
#define FOREGROUND_BLUE 0x01
#define FOREGROUND_GREEN 0x02
#define FOREGROUND_RED 0x04
#define FOREGROUND_INTENSITY 0x08
#define BACKGROUND_BLUE 0x10
#define BACKGROUND_GREEN 0x20
#define BACKGROUND_RED 0x40
#define BACKGROUND_INTENSITY 0x80
#define ENABLE_PROCESSED_OUTPUT 0x01
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 0x04
#define SW_MAXIMIZE 3
#define SW_SHOWMAXIMIZED 3
#define ZeroMemory(place, size) memset(place, 0, size)

#ifdef __cplusplus
extern "C" {
#endif

void Sleep(DWORD milliseconds);
DWORD GetTickCount(void);
ULONGLONG GetTickCount64(void);
DWORD GetCurrentProcessId(void);
void GetLocalTime(SYSTEMTIME *time);
void GetSystemTime(SYSTEMTIME *time);
BOOL SetConsoleTextAttribute(HANDLE console, WORD colours);
BOOL SetConsoleCursorPosition(HANDLE console, COORD place);
BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info);
BOOL FillConsoleOutputCharacterA(HANDLE console, CHAR fill, DWORD count, COORD from, LPDWORD done);
BOOL WriteConsoleA(HANDLE console, const void *text, DWORD count, LPDWORD done, LPVOID reserved);

/* Takes any arguments, so that the program's variables count as used. */
BOOL grade_ignore(int unused, ...);
HANDLE grade_handle(DWORD which);

#ifdef __cplusplus
}
#endif

#define timeGetTime GetTickCount
#define FillConsoleOutputCharacter FillConsoleOutputCharacterA
#define WriteConsole WriteConsoleA
#define ExitProcess exit
#define GetStdHandle(which) grade_handle(which)
#define GetConsoleWindow() grade_handle(0)
#define GetConsoleCP() 65001u
#define GetConsoleOutputCP() 65001u
#define GetLastError() 0ul
#define Beep(...) grade_ignore(0, __VA_ARGS__)
#define CloseHandle(...) grade_ignore(0, __VA_ARGS__)
#define FillConsoleOutputAttribute(...) grade_ignore(0)
#define FlushConsoleInputBuffer(...) grade_ignore(0, __VA_ARGS__)
#define GetConsoleCursorInfo(...) grade_ignore(0, __VA_ARGS__)
#define GetConsoleMode(...) grade_ignore(0, __VA_ARGS__)
#define GetWindowRect(...) grade_ignore(0, __VA_ARGS__)
#define MessageBeep(...) grade_ignore(0)
#define MoveWindow(...) grade_ignore(0, __VA_ARGS__)
#define PlaySound(...) grade_ignore(0)
#define SetConsoleCP(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleCursorInfo(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleMode(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleOutputCP(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleScreenBufferSize(...) grade_ignore(0)
#define SetConsoleTitle(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleTitleA(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleTitleW(...) grade_ignore(0, __VA_ARGS__)
#define SetConsoleWindowInfo(...) grade_ignore(0, __VA_ARGS__)
#define ShowWindow(...) grade_ignore(0, __VA_ARGS__)
