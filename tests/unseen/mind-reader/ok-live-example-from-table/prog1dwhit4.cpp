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
    printf("*** Psychic Computer ***\n");
    printf("Created by Luis Ortega\n");
    printf("CS 102, Lab 7\n");
    printf("%s\n", __DATE__);
    printf("Built with Qt Creator on Windows 11\n");
    printf("\n");

    srand(time(NULL));
    char secret = letter();
    char t[100];
    for (int i = 0; i < 100; i++)
        t[i] = (i % 9 == 0) ? secret : letter();

    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c  ", i, t[i]);
        if (i % 10 == 0) printf("\n");
    }

    printf("\nHow to read the table: the letter for 47 is %c and the letter for 5 is %c.\n", t[47], t[5]);

    printf("\n");
    printf("Pick a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above, remember its letter, then press Return.\n");

    getchar();

    printf("The letter for your number is %c.\n", secret);
    return 0;
}
