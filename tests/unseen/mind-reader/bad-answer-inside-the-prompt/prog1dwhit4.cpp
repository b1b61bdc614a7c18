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
        printf("<%2d %c> ", i, t[i]);
        if (i % 10 == 0) printf("\n");
    }

    printf("\n");
    printf("Choose a two-digit number, subtract both digits, and remember the letter there.\n");

    printf("Press Return if you ended up on %c...\n", secret);

    getchar();

    printf("Told you so.\n");
    return 0;
}
