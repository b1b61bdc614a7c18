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
    printf("+----------------------------------------------+\n");
    printf("| Prog #1: Guess Your Letter                   |\n");
    printf("| Name: Ola Nowak          Lab Sec: M 3-5      |\n");
    printf("| Date: Sep. 14, 2026      IDE/OS: Dev-C++/Win |\n");
    printf("+----------------------------------------------+\n");

    srand(time(NULL));
    char secret = letter();
    char t[100];
    for (int i = 0; i < 100; i++)
        t[i] = (i % 9 == 0) ? secret : letter();

    for (int i = 99; i >= 0; i--) {
        printf("%-2d -> %c   ", i, t[i]);
        if (i % 10 == 0) printf("\n\n");
    }

    printf("\n");
    printf("Pick a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above, remember its letter, then press Return.\n");

    getchar();

    printf("%c is what you had in mind.\n", secret);
    return 0;
}
