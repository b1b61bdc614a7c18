#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter()
{
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main()
{
    printf("Program: Russian Magic Square\n");
    printf("Author: \n");
    printf("Lab: Monday 3pm\n");
    printf("Date: \n");
    printf("System: Dev-C++ on Windows\n");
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
    printf("You selected the character: %c\n", magic);
    return 0;
}
