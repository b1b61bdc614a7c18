#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char randomLetter()
{
    if (rand() % 2 == 0) return 'A' + rand() % 26;
    return 'a' + rand() % 26;
}

int main()
{
    srand(time(NULL));
    char secret = randomLetter();
    puts("          THE RUSSIAN MAGIC SQUARE");
    puts("              Perrin Dunmore");
    puts("            Wednesday 11:00 AM");
    puts("            September 2, 2026");
    puts("           Dev-C++ / Windows 11\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d-%c   ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    puts("\nTake any two-digit number, take away both digits, and remember\nthe letter next to what is left. Then hit Enter.");
    while (getchar() != '\n') {}
    printf("%c is the letter on your mind.\n", secret);
}
