#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char randomLetter()
{
    if (rand() % 2 == 0) return 'A' + rand() % 26;
    return 'a' + rand() % 26;
}

int main()
{
    srand(time(0));
    char secret = randomLetter();
    printf("~~~ Madame Zorba Knows All ~~~\nBy Cleo Mbatha\nLab: Mon 3pm\nDate: Aug 31, 2026\nIDE: Xcode\n\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("\nThink of a number from 10 to 99 and subtract both of its digits.\nStare at the letter beside the result, then press Return.\n");
    getchar();
    switch (rand() % 4) {
    case 0: printf("I sense a %c in your thoughts.\n", secret); break;
    case 1: printf("The spirits whisper %c to me. Am I right?\n", secret); break;
    case 2: printf("%c! What a trick, eh?\n", secret); break;
    default: printf("Your letter was %c, and I never miss.\n", secret);
    }
}
