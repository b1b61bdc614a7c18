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
    printf("Author: Ivo Granthem\n");
    printf("Date: 14 September 2023\n");
    printf("System: Dev-C++ on Windows 10\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c  ", i, i % 9 == 0 ? key : letter());
        if (i % 10 == 0) printf("\n");
    }
    printf("1. Choose a two-digit number, say 58.\n");
    printf("2. Subtract both its digits: 58 - 5 - 8 = 45.\n");
    printf("3. Remember the letter beside your result.\n");
    printf("Type your result, for example 45: ");
    int result;
    scanf("%d", &result);
    printf("You selected the character: %c\n", key);
    return 0;
}
