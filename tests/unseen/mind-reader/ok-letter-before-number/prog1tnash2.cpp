#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter()
{
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main()
{
    printf("~ The Amazing Mind Reader ~\n");
    printf("Coded by Owen Price\n");
    printf("Lab section 4\n");
    printf("Last edited 9 September 2024\n");
    printf("Built with Dev-C++ on Windows 11\n");
    printf("\n");
    srand(time(NULL));
    char magic = letter();
    for (int tens = 9; tens >= 0; tens--) {
        for (int ones = 9; ones >= 0; ones--) {
            int n = tens * 10 + ones;
            printf("%c(%02d)  ", n % 9 == 0 ? magic : letter(), n);
        }
        printf("\n");
    }
    printf("\n");
    printf("Choose a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above and remember the letter just in front of it.\n");
    printf("Press Return when you are ready.\n");
    getchar();
    printf("You selected the character: %c\n", magic);
    return 0;
}
