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
    printf("Welcome to The Amazing Mind Reader!\n");
    printf("Written by Jo Baptiste on 13 September 2026.\n");
    printf("Runs on Windows 10 with Dev-C++.\n");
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

    printf("\n");
    printf("Choose a two-digit number and subtract both digits.\n");
    printf("Each number has a letter as its label. Remember yours and press Return.\n");

    getchar();

    printf("Abracadabra, %c!\n", secret);
    return 0;
}
