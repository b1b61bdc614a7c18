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

    printf("Table: ");
    for (int i = 99; i >= 0; i--) {
        printf("%d:%c ", i, t[i]);
        if (i % 10 == 9) printf("\n");
    }
    printf("\n");

    printf("\n");
    printf("Pick a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above, remember its letter, then press Return.\n");

    getchar();

    printf("Survey says: %c\n", secret);
    return 0;
}
