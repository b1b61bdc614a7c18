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
    printf("Author: Gwen Wickliffe\nProgram: #1, Mind Reader\nTeaching Asistant: Bo Tarn, Lab: Mon 9\nDate: 8/31/26\nSystem: Xcode\n\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("1. Choose a two-digit number.\n2. Subtract its digits.\n3. Remember the letter.\nType 'r' to reveal it: ");
    int key;
    while ((key = getchar()) != 'r' && key != EOF)
        if (key == '\n') printf("Type 'r' first: ");
    printf("Letter: %c", secret);
}
