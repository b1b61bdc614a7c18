#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter()
{
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main()
{
    printf("Program 1: Russian Magic Square\n");
    printf("Author: Ravi Patel\n");
    printf("Lab: Tues 2pm\n");
    printf("Date: Sept 9, 2024\n");
    printf("System: Code::Blocks on Windows 10\n");
    printf("\n");
    srand(time(NULL));
    char magic = letter();
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, (i > 9 && i / 10 + i % 10 == 9) ? magic : letter());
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
