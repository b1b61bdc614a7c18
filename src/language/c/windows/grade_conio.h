/* The keyboard functions that every conio.h has. Turbo C's others are in grade_extras.h,
   since programs written for Dev-C++ define those names themselves. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

int getch(void);
int getche(void);
int kbhit(void);
int putch(int character);
int _getch(void);
int _getche(void);
int _kbhit(void);
int _putch(int character);

#ifdef __cplusplus
}
#endif
