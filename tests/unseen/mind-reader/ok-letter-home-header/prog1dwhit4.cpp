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
    printf("Hi! Welcome to Mind Reader 3000.\n");
    printf("My name is Tom Okafor and I'm in the Thursday 9am lab.\n");
    printf("I finished this on September 12th, 2026 using Xcode on my MacBook.\n");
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

    printf("I bet you a dollar it was %c. Am I right or am I right?\n", secret);
    return 0;
}
