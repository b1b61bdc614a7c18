/* Visual Studio's names for narrow text. */
#pragma once

typedef char TCHAR;
typedef char _TCHAR;

#define _T(text) text
#define _tmain main
#define _tprintf printf
#define _tscanf scanf
#define _tcscmp strcmp
#define _tcscpy strcpy
#define _tcslen strlen
