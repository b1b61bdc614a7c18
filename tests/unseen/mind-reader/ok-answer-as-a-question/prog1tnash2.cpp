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
    printf("Author: Priya Shah\n");
    printf("Lab: Tues 2pm\n");
    printf("Date: Sept 9, 2024\n");
    printf("System: Code::Blocks on Windows 10\n");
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
    int key;
    while ((key = getchar()) != '\n' && key != EOF)
        ;
    char reply = 'y';
    int stars = 5;
    printf("Was it by any chance %c? (y/n) ", magic);
    scanf(" %c", &reply);
    puts(reply == 'n' ? "Check your subtraction!" : "I knew it!");
    printf("Rate my program from 1 to 5: ");
    scanf("%d", &stars);
    puts("Thanks!");
    return 0;
}
