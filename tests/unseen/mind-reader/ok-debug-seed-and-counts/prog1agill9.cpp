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
    printf("Author: Kevin Wu\n");
    printf("Lab: Tues 2pm\n");
    printf("Date: Sept 9, 2024\n");
    printf("System: Code::Blocks on Windows 10\n");
    printf("\n");
    unsigned seed = time(NULL);
    srand(seed);
    printf("seed = %u\n", seed);
    printf("A = %d z = %d\n", 'A', 'z');
    char magic = letter();
    int i, caps = 0;
    for (i = 99; i >= 0; i--) {
        char c = i % 9 ? letter() : magic;
        if (c < 'a') caps++;
        printf("%2d:%c%c", i, c, i % 10 ? ' ' : '\n');
    }
    printf("i = %d caps = %d\n", i, caps);
    printf("\n");
    printf("Choose a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above and remember the letter beside it.\n");
    printf("Press Return when you are ready.\n");
    getchar();
    printf("You selected the character: %c\n", magic);
    return 0;
}
