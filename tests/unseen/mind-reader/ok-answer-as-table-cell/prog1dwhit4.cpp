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
    printf("[Program] Russian Magic Square\n");
    printf("[Author]  Sam Adeyemi\n");
    printf("[Lab]     Friday noon\n");
    printf("[TA]      R. Gupta\n");
    printf("[Date]    Mon 14 Sep 2026\n");
    printf("[System]  macOS, Xcode\n");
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
    printf("Pick a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above, remember its letter, then press Return.\n");

    getchar();

    printf("I can't tell your number, but your square looks like this:  ??:%c\n", secret);
    return 0;
}
