#include <stdio.h>
#include <unistd.h>

void slowly(const char *text)
{
    for (; *text; text++) { putchar(*text); fflush(stdout); usleep(20000); }
}

void countdown()
{
    for (int i = 3; i > 0; i--) { printf("\rReading your mind in %d", i); fflush(stdout); usleep(600000); }
    printf("\n");
}
