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
    printf("title = Russian Magic Square\n");
    printf("student = Mei Lin Chau\n");
    printf("lab = 04\n");
    printf("date = 2026-09-14\n");
    printf("os = Ubuntu 22.04\n");
    printf("\n");

    srand(time(NULL));
    char secret = letter();
    char t[100];
    for (int i = 0; i < 100; i++)
        t[i] = (i % 9 == 0) ? secret : letter();

    printf("--- upper half (99 to 50) ---\n");
    for (int i = 99; i >= 0; i--) {
        printf("%3d:%c", i, t[i]);
        if (i % 10 == 5) printf("  ||");
        if (i % 10 == 0) printf("\n");
        if (i == 50) printf("--- lower half (49 to 0) ---\n");
    }

    printf("\n");
    printf("Pick a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above, remember its letter, then press Return.\n");

    getchar();

    printf("result = %c\n", secret);
    return 0;
}
