#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter() {
    return 'a' + rand() % 26;
}

int main() {
    srand(time(NULL));
    char key = letter();
    printf("Otto Lindqvar\n");
    printf("CS 107\n");
    for (int i = 99; i >= 0; i--) {
        printf("%d:%c  ", i, i % 9 == 0 ? key : letter());
        if (i % 10 == 0) printf("\n");
    }
    printf("1. Choose a two-digit number, say 58.\n");
    printf("2. Subtract both its digits: 58 - 5 - 8 = 45.\n");
    printf("3. Remember the letter beside your result.\n");
    printf("Type any character to go on: ");
    char c;
    scanf(" %c", &c);
    printf("You selected the character: %c\n", key);
    return 0;
}
