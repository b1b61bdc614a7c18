#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter()
{
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main()
{
    printf("R U S S I A N   M A G I C   S Q U A R E\n");
    printf("Author ....... Maya Rao\n");
    printf("Lab .......... Thursday 11\n");
    printf("Date ......... 09.09.2024\n");
    printf("System ....... Xcode, macOS\n");
    printf("\n");
    srand(time(NULL));
    char magic = letter();
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? magic : letter());
        if (i % 10 == 0)
            printf("\n");
    }
    printf("\n");
    printf("Choose a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above and remember the letter beside it.\n");
    printf("Press Return when you are ready.\n");
    getchar();
    printf("Y O U R   L E T T E R   I S\n");
    printf("\n        --> %c <--\n\n", magic);
    printf("T H E   E N D\n");
    return 0;
}
