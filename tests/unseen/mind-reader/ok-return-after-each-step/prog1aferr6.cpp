#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter() {
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main() {
    srand(time(NULL));
    char key = letter();
    printf("Program: Russian Magic Square\n");
    printf("Author: Anouk Ferrow\n");
    printf("Lab: Tuesday 2pm\n");
    printf("Date: 14 September 2023\n");
    printf("System: Dev-C++ on Windows 10\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c  ", i, i % 9 == 0 ? key : letter());
        if (i % 10 == 0) printf("\n");
    }
    printf("Choose a two-digit number. [Return]");
    getchar();
    printf("Subtract both its digits from it. [Return]");
    getchar();
    printf("Remember the letter beside the result. [Return]");
    getchar();
    printf("You selected the character: %c\n", key);
    return 0;
}
