#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// a random capital or small letter
char letter()
{
    int k = rand() % 52;
    return k < 26 ? 'A' + k : 'a' + k - 26;
}

int main()
{
    printf("Program: Mind Reader\n");
    printf("Author: Dana Whitlock\n");
    printf("Lab: Tuesday 2pm\n");
    printf("Date: 9/14/2026\n");
    printf("System: Dev-C++ on Windows 10\n");
    printf("\n");

    srand(time(NULL));
    char secret = letter();
    char t[100];
    for (int i = 0; i < 100; i++)
        t[i] = (i % 9 == 0) ? secret : letter();

    for (int i = 99; i >= 0; i--) {
        printf("%2d='%c' ", i, t[i]);
        if (i % 10 == 0) printf("\n");
    }

    printf("\n");
    printf("Think of any number from 10 to 99. Take away its first digit, then its second.\n");
    printf("Look up what is left and keep that symbol in your head.\n");
    printf("Tap the ENTER key once you have it.\n");

    int ch;
    while ((ch = getchar()) != '\n' && ch != EOF)
        ;

    printf("Got it. It's '%c', isn't it?\n", secret);
    return 0;
}
