#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char randomLetter()
{
    if (rand() % 2 == 0) return 'A' + rand() % 26;
    return 'a' + rand() % 26;
}

void table()
{
    char secret = randomLetter();
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
}

int main()
{
    srand(time(0));
    printf("Mind Reader\nWritten by Fen Zamora for the Monday 1pm lab\nDate: August 31, 2026\nBuilt with Xcode on macOS\n\n");
    table();
    printf("Choose a two-digit number, subtract both digits, remember the letter, press Return.\n");
    getchar();
    char secret = randomLetter();
    printf("I have a feeling that your letter is '%c'.\n", secret);
}
